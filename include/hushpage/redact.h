#pragma once

// Finding personal data in text, PDFs and images, removing it, and putting it back.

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
#include "hushpage/export.h"
#include "hushpage/extract.h"

namespace HUSHPAGE_PUBLIC hushpage {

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
  /// For PDFs and images. A model adds its reading to that of the text layer and of OCR.
  std::string reader = "text";
  std::string languages;  ///< As in ReaderOptions.
  bool fast = false;      ///< As in ReaderOptions, and for the detectors too.
  Device device = Device::automatic;
  SharedModels models;  ///< Optional.
  /// The operator "hash" stands in for "placeholder", so that separate runs agree.
  bool hashes_placeholders = false;
  /// Phrases that go wherever they stand, as a policy's "always" do, and with a findings file too.
  std::vector<std::string> terms;
};

struct Finding {
  std::string type;
  std::size_t start = 0, end = 0;  ///< In code points, `end` excluded.
  float score = 0;
};

enum class TextFormat { text, markdown, csv, json, json_lines, xml, html };

struct TextOptions {
  std::optional<TextFormat> format;  ///< By default, by the extension.
  std::string encoding;              ///< Any of ICU's names; by default, ICU finds it.
  /// Columns of CSV, or members of JSON records such as "text" or "messages.content". If any are
  /// given, nothing else is looked at.
  std::vector<std::string> fields;
};

/// For the inputs that are PDFs or images, which are known by their content.
struct PageOptions {
  bool writes_pages = true;     ///< NAME.redacted.pdf, or an image of the input's kind.
  std::vector<Format> formats;  ///< The redacted document in these formats too.
  PictureMode pictures = PictureMode::placeholder;  ///< In those; they cannot be referenced.
  std::string password;
  /// A findings file from `scan_files`, or a folder of them, to apply in place of a search.
  std::filesystem::path findings;
  /// In order, each a type (or "all") and the ASCII text on its bars, or "placeholder".
  std::vector<std::pair<std::string, std::string>> bar_labels;
  int dpi = 200;               ///< Of a redacted PDF.
  std::size_t max_tokens = 0;  ///< As in ConvertOptions.
};

/// A reason for a person to look at a redacted file.
struct ReviewFlag {
  /// "unread_writing", "picture", "poor_ocr", "language", "covered_text", "barcode_search",
  /// "incomplete_page" or "file_name". Later releases may add to these.
  std::string reason;
  int page = 0;  ///< From 1; 0 for the whole file.
};

/// An input or a result that is held in memory. Its name is never opened.
struct MemoryFile {
  std::string name;
  std::string content;
  /// Optional, for an input: the content of its findings file, as for PageOptions::findings.
  std::string findings;
};

/// A piece of personal data, and its type.
struct Value {
  std::string type, text;
};

/// A Redactor keeps the last list that it was given, so batches that share one prepare it once.
using KnownValues = std::shared_ptr<const std::vector<Value>>;

struct TextOutcome {
  std::filesystem::path input;
  std::filesystem::path written;  ///< Empty if the result was printed, skipped or failed.
  bool skipped = false;
  std::string encoding;
  std::uint64_t values = 0;  ///< Found, replaced or restored.
  /// What the user should know although the file was done, such as records without the field.
  std::vector<std::string> warnings;
  std::optional<Error> error;

  // Of a PDF or an image.
  int pages = 0;
  std::vector<std::filesystem::path> also_written;  ///< In further formats.
  bool is_verified = false;  ///< The results were read again, and what was found is gone.
  std::vector<ReviewFlag> flags;
  std::vector<PageReport> incomplete_pages;  ///< A failed one is blank in the result.

  std::vector<MemoryFile> results;  ///< Of one of TextBatch::contents.
};

/// "clean": what was found is gone, and nothing is flagged. "review": it is gone, and a person
/// should look. "redacted": a text file, which is not read again. Or "skipped" or "failed".
const char* verdict_of(const TextOutcome& outcome);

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

  PageOptions pages;
  /// If set, redacting writes there what was removed, where and why, with no personal data.
  std::filesystem::path report;

  /// In place of `inputs`. Without an output folder, their results are in their outcomes.
  std::vector<MemoryFile> contents;
  /// Optional; redacting removes these too, as it does what another file of the batch shows.
  KnownValues known_values;
  /// Optional; redacting calls it with each value that it replaces.
  std::function<void(const Value&)> on_value;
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
  /// Those that the policy removes, its own among them.
  std::vector<std::string> types() const;

  /// Writes NAME.findings.jsonl: a line for the file, or for each record, which is judged alone.
  /// A PDF or an image gets NAME.findings.json, which holds all its words.
  std::vector<TextOutcome> scan_files(const TextBatch& batch, const Observer& observer = {}) const;
  /// Writes NAME.redacted.EXT. A person or a value has one placeholder in all the files.
  /// A redacted PDF or image is read again before it gets its name.
  std::vector<TextOutcome> redact_files(const TextBatch& batch,
                                        const Observer& observer = {}) const;

 private:
  class Engine;
  class Job;
  std::shared_ptr<Engine> engine_;
};

/// The outcomes of `redact_files` as far as they are known without reading: which files the batch
/// has, and which of them are skipped or refused.
std::vector<TextOutcome> plan_redaction(const TextBatch& batch);

/// Writes NAME.restored.EXT, with the originals that the batch's vault holds.
std::vector<TextOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer = {});

/// Writes NAME.entities.jsonl: Extraction::json for the file, or for each record's field.
std::vector<TextOutcome> extract_files(const Extractor& extractor, const ExtractOptions& options,
                                       const TextBatch& batch, const Observer& observer = {});

}  // namespace hushpage
