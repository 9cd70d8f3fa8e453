#pragma once

// Jobs on many files, which harm no input and no earlier result.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hushpage/convert.h"
#include "hushpage/export.h"
#include "hushpage/flags.h"
#include "hushpage/hidden.h"

namespace HUSHPAGE_PUBLIC hushpage {

enum class ExistingOutput { refuse, overwrite, skip };

/// An input or a result that is held in memory. Its name is never opened.
struct MemoryFile {
  std::string name;
  std::string content;
  /// Optional, for an input: the content of its findings file, as for PageOptions::findings.
  std::string findings;
  /// Optional, for an input: the relative folder that the names of its results start with.
  std::filesystem::path folder;
};

/// What a job made of one input.
struct FileOutcome {
  std::filesystem::path input;
  std::vector<std::filesystem::path> written;  ///< Its results, if they were saved now.
  bool skipped = false;                        ///< Its results were already there.
  std::vector<std::filesystem::path> kept;     ///< The results that were already there.
  std::vector<MemoryFile> results;             ///< Its results, if the input was in memory.
  std::optional<Error> error;
  /// What the user should know although the file was done, such as records without the field.
  std::vector<std::string> warnings;
  std::vector<ReviewFlag> flags;  ///< Each once, in the order of their pages and lines.

  int pages = 0;                             ///< Of a PDF or an image that was scanned or redacted.
  std::vector<PageReport> incomplete_pages;  ///< A failed one is blank in a redacted result.
  std::string remaining_pages;               ///< See Conversion::remaining_pages.
  std::string encoding;                      ///< Of a text file.

  HiddenCounts hidden;       ///< What its result lacks because no reader of it would see it.
  std::uint64_t values = 0;  ///< Found, replaced or restored.
  bool is_verified = false;  ///< The results were read again, and what was found is gone.
};

inline constexpr int kExitPartial = 6;
inline constexpr int kExitNeedsALook = 8;

/// The command line's exit code for a job. With `is_strict`, every flag counts.
int exit_code_of(const std::vector<FileOutcome>& outcomes, bool is_strict = false);

struct BatchOptions {
  /// Files, "-" for standard input, and folders, which stand for all the files below them.
  std::vector<std::filesystem::path> inputs;
  std::vector<Format> formats = {Format::markdown};
  std::filesystem::path output_folder;  ///< Empty for the current one. It mirrors the folders.
  ExistingOutput existing = ExistingOutput::refuse;
  ConvertOptions convert;  ///< Referenced pictures are saved in NAME_artifacts/.

  /// If set, it takes the result in place of a file when there is one input file, one format and
  /// no output folder.
  std::function<void(std::string_view)> print;
  /// Optional; called as each file ends.
  std::function<void(const FileOutcome&)> on_file;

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
