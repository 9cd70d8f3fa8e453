#pragma once

// Finding personal data in text, removing it, and putting it back.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hushpage/batch.h"
#include "hushpage/extract.h"

namespace hushpage {

struct RedactorOptions {
  /// Short names, folders or hub ids. "none" leaves the rules to work alone.
  std::vector<std::string> detectors = {kDefaultDetector};
  /// "default", "hipaa", "us-court", or a policy file.
  std::string policy = "default";
  /// What follows overrides the policy. Further labels need a GLiNER2 detector.
  std::vector<Label> labels;
  std::optional<float> threshold;
  /// In order, each a type (or "all") and "placeholder", "mask", "remove", "hash" or "keep".
  std::vector<std::pair<std::string, std::string>> operators;
  /// For a vault, and for the operator "hash".
  std::string passphrase;
  int threads = 0;  ///< 0 for one for each usable CPU.
};

struct Finding {
  std::string type;
  std::size_t start = 0, end = 0;  ///< In code points, `end` excluded.
  float score = 0;
};

enum class TextFormat { text, markdown, csv, json, json_lines };

struct TextOptions {
  std::optional<TextFormat> format;  ///< By default, by the extension.
  std::string encoding;              ///< Any of ICU's names; by default, ICU finds it.
  /// Columns of CSV, or members of JSON records such as "text" or "messages.content". If any are
  /// given, nothing else is looked at.
  std::vector<std::string> fields;
};

struct TextOutcome {
  std::filesystem::path input;
  std::filesystem::path written;  ///< Empty if the result was printed, skipped or failed.
  bool skipped = false;
  std::string encoding;
  std::uint64_t values = 0;  ///< Found, replaced or restored.
  /// What the user should know although the file was done, such as records without the field.
  std::vector<std::string> warnings;
  std::optional<Error> error;
};

struct TextBatch {
  /// Files, "-" for standard input, and folders, which stand for the files directly in them.
  std::vector<std::filesystem::path> inputs;
  TextOptions text;
  std::filesystem::path output_folder;  ///< Empty for the current one.
  ExistingOutput existing = ExistingOutput::refuse;
  /// The encrypted mapping from placeholders to originals. Redacting makes or extends it.
  std::filesystem::path vault;

  /// If set and there is no output folder, it takes the results in place of files, a part at a
  /// time: all of them for `scan` and `extract`, and otherwise that of a single input file.
  std::function<void(std::string_view)> print;
  /// Optional; called as each file ends.
  std::function<void(const TextOutcome&)> on_file;
  /// Optional; called for each subfolder, since its files are not read.
  std::function<void(const std::filesystem::path&)> on_subfolder;
};

/// Reads its policy at once, and loads its detectors at the first use. Threads may share one.
///
/// In the functions on files, one file's failure is its own outcome, and the others go on. They
/// throw when no file could succeed: wrong options, no detector, a vault that does not open.
class Redactor {
 public:
  explicit Redactor(const RedactorOptions& options = {});

  /// `text` is UTF-8. The findings are in order, and do not overlap.
  std::vector<Finding> scan(std::string_view text, const Observer& observer = {}) const;
  std::string redact(std::string_view text, const Observer& observer = {}) const;

  /// Writes NAME.findings.jsonl: a line for the file, or for each record, which is judged alone.
  std::vector<TextOutcome> scan_files(const TextBatch& batch, const Observer& observer = {}) const;
  /// Writes NAME.redacted.EXT. A person or a value has one placeholder in all the files.
  std::vector<TextOutcome> redact_files(const TextBatch& batch,
                                        const Observer& observer = {}) const;

 private:
  class Engine;
  std::shared_ptr<Engine> engine_;
};

/// Writes NAME.restored.EXT, with the originals that the batch's vault holds.
std::vector<TextOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer = {});

/// Writes NAME.entities.jsonl: Extraction::json for the file, or for each record's field.
std::vector<TextOutcome> extract_files(const Extractor& extractor, const ExtractOptions& options,
                                       const TextBatch& batch, const Observer& observer = {});

}  // namespace hushpage
