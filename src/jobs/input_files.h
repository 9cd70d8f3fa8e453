#pragma once

// Which files the inputs of a job stand for.

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hushpage/error.h"

namespace hushpage {

/// Whether it is named as a result of the job with that suffix, such as ".redacted".
bool has_suffix(const std::filesystem::path& name, const std::string& suffix);

inline bool is_standard_input(const std::filesystem::path& input) { return input == "-"; }
/// What an input's results are named after.
std::string stem_of(const std::filesystem::path& input);
/// For a message.
std::string describe_input(const std::filesystem::path& input);

struct InputFile {
  std::filesystem::path path;
  std::filesystem::path folder;  ///< Below the folder that was named; results mirror it.
  std::optional<Error> error;    ///< Of a subfolder that cannot be read.
};

/// What a folder holds.
struct Neighbours {
  std::set<std::filesystem::path> names;
  std::map<std::filesystem::path, std::set<std::filesystem::path>> extensions_by_stem;
};

/// Tells what `convert` or `ocr` has made of a neighbour: "a.md", "a.pdf.md", "a.partial.md" or
/// "a_artifacts" beside "a.pdf".
bool is_conversion(const std::filesystem::path& name, const Neighbours& neighbours);

struct InputRules {
  std::filesystem::path output_folder;
  std::filesystem::path root;  ///< See TextBatch::root.
  /// The job's own files, such as its report. They count only if they are named.
  std::vector<std::filesystem::path> own_files;
  /// Tells an earlier run's result, in a folder that receives its own results.
  std::function<bool(const std::filesystem::path& name, const Neighbours&)> is_result;
};

/// Each file once, in the order of the inputs and within a folder of the names. Of a folder, it
/// leaves out what is hidden, the output folder, and the findings files of its files.
std::vector<InputFile> list_inputs(const std::vector<std::filesystem::path>& inputs,
                                   const InputRules& rules);

}  // namespace hushpage
