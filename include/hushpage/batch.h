#pragma once

// Converting many files into a folder, without harm to any input or earlier result.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hushpage/convert.h"
#include "hushpage/export.h"

namespace HUSHPAGE_PUBLIC hushpage {

enum class ExistingOutput { refuse, overwrite, skip };

struct FileOutcome {
  std::filesystem::path input;
  std::vector<std::filesystem::path> written;
  bool skipped = false;  ///< Its results were already there.
  std::vector<PageReport> incomplete_pages;
  std::string remaining_pages;  ///< See Conversion::remaining_pages.
  std::optional<Error> error;
  std::vector<std::string> notes;  ///< Those of its pages, each with the page's number.
};

struct BatchOptions {
  /// Files, "-" for standard input, and folders, which stand for the files directly in them.
  std::vector<std::filesystem::path> inputs;
  std::vector<Format> formats = {Format::markdown};
  std::filesystem::path output_folder;  ///< Empty for the current one.
  ExistingOutput existing = ExistingOutput::refuse;
  ConvertOptions convert;  ///< Referenced pictures are saved in NAME_artifacts/.

  /// If set, it takes the result in place of a file when there is one input file, one format and
  /// no output folder.
  std::function<void(const std::string&)> print;
  /// Optional; called as each file ends.
  std::function<void(const FileOutcome&)> on_file;
  /// Optional; called for each subfolder, since its files are not read.
  std::function<void(const std::filesystem::path&)> on_subfolder;

  std::filesystem::path report;  ///< If set, it gets every file's Conversion::report.
  bool show_layout = false;      ///< Also writes NAME_layout/page-N.png.
};

/// One file's failure is its own outcome, and the others go on. Throws when no file could succeed:
/// wrong options, or no model.
///
/// After cancellation the last outcome is the unfinished file's. Its finished pages are written as
/// NAME.partial.EXT, so that they are never taken for a whole result.
std::vector<FileOutcome> convert_files(const Converter& converter, const BatchOptions& options,
                                       const Observer& observer = {});

}  // namespace hushpage
