#pragma once

// Finding personal data in text, PDFs and images, removing it, and putting it back.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hushpage/batch.h"
#include "hushpage/export.h"
#include "hushpage/extract.h"
#include "hushpage/page_options.h"
#include "hushpage/text_options.h"

namespace HUSHPAGE_PUBLIC hushpage {

struct RedactorOptions {
  /// Short names, folders or hub ids. "none" leaves the rules to work alone.
  std::vector<std::string> detectors = {kDefaultDetector};
  /// "default", "hipaa", "subject-access", "us-court", or a policy file.
  std::string policy = "default";
  /// What follows overrides the policy. For further labels, GLiNER2 joins the default detector.
  std::vector<Label> labels;
  std::optional<float> threshold;
  /// In order, each a type (or "all") and "placeholder", "surrogate", "shift", "mask", "remove",
  /// "hash" or "keep".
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
  std::string ocr = "auto";  ///< As in ReaderOptions.
  /// The names of people who stay, in all their forms.
  std::vector<std::string> kept_people;
};

struct Finding {
  std::string type;
  std::size_t start = 0, end = 0;  ///< In code points, `end` excluded.
  float score = 0;
  /// Only from `find_forms`: Presidio's name for that form, such as "UK_NINO"; may be empty.
  std::string entity;
};

struct Masked {
  std::vector<std::string> texts;
  std::string mapping;  ///< JSON. It holds the originals, so keep it as private as they are.
  std::vector<ReviewFlag> flags;
};

/// A piece of personal data, and its type.
struct Value {
  std::string type, text;
};

/// A Redactor keeps the last list that it was given, so batches that share one prepare it once.
using KnownValues = std::shared_ptr<const std::vector<Value>>;

/// "clean": what was found is gone, and nothing is flagged. "review": it is gone, and a person
/// should look. "redacted": of a job that verifies nothing, such as a scan. Or "skipped" or
/// "failed".
const char* verdict_of(const FileOutcome& outcome);

/// Pages or a file that a release leaves out. A slip takes their place.
struct Withholding {
  std::filesystem::path file;  ///< An input's path, or the end of it.
  std::string pages;           ///< Such as "2,5-7"; empty for the whole file.
  std::string reason;
};

struct TextBatch {
  /// Files, "-" for standard input, and folders, which stand for all the files below them.
  std::vector<std::filesystem::path> inputs;
  TextOptions text;
  std::filesystem::path output_folder;  ///< Empty for the current one. It mirrors the folders.
  ExistingOutput existing = ExistingOutput::refuse;
  /// The encrypted mapping from placeholders to originals. Redacting makes or extends it.
  std::filesystem::path vault;

  /// If set and there is no output folder, it takes the results in place of files, a part at a
  /// time: all of them for `scan` and `extract`, and otherwise that of a single input file.
  std::function<void(std::string_view)> print;
  /// Optional; called as each file ends.
  std::function<void(const FileOutcome&)> on_file;

  PageOptions pages;
  /// If set, redacting writes there what was removed, where and why, with no personal data.
  std::filesystem::path report;

  /// In place of `inputs`. Without an output folder, their results are in their outcomes.
  std::vector<MemoryFile> contents;
  /// Optional; redacting removes these too, as it does what another file of the batch shows.
  KnownValues known_values;
  /// Optional; redacting calls it with each sure value that it replaces, but not with a guess.
  std::function<void(const Value&)> on_value;
  /// Optional. Inputs that lie below it get the results that they would get if it were the input,
  /// so that several processes can share one folder's files.
  std::filesystem::path root;

  std::vector<Withholding> withheld;
  /// If set, redacting lists there each removal and its reason, as CSV with no personal data.
  std::filesystem::path log;
  /// If set, redacting also joins the pages of all PDFs and images there, as one PDF.
  std::filesystem::path bundle;
  std::string bates;  ///< The bundle's first number, such as "HR-000001".
  /// If set, it takes the log and the bundle under those names, and they are not saved.
  std::function<void(MemoryFile)> on_release;
};

class RedactorEngine;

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
  /// Redacts the new messages of a conversation so that a Restorer can undo it. With the `mapping`
  /// of the last call, people and values keep their placeholders. A text that is JSON stays JSON.
  Masked mask(std::span<const std::string> texts, std::string_view mapping = "",
              const Observer& observer = {}) const;
  /// The values that a pattern or a checksum shows, with no detector. Those of different types may
  /// overlap, as an e-mail address within a URL does.
  std::vector<Finding> find_forms(std::string_view text, const Observer& observer = {}) const;
  /// Those that the policy removes, its own among them.
  std::vector<std::string> types() const;

  /// Lists what `redact_files` removes, in NAME.findings.jsonl: a line for the file, or for each
  /// record.
  /// A PDF or an image gets NAME.findings.json, which holds all its words.
  std::vector<FileOutcome> scan_files(const TextBatch& batch, const Observer& observer = {}) const;
  /// Writes NAME.redacted.EXT. A person or a value has one placeholder in all the files.
  /// Each result is verified before it is given out. Its name and path lose the values found in
  /// them, so take them from the outcomes.
  std::vector<FileOutcome> redact_files(const TextBatch& batch,
                                        const Observer& observer = {}) const;

 private:
  std::shared_ptr<RedactorEngine> engine_;
};

/// The outcomes of `redact_files` as far as they are known without reading: which files the batch
/// has, and which of them are skipped or refused. A result whose name was redacted is not known
/// yet.
std::vector<FileOutcome> plan_redaction(const TextBatch& batch);

/// Writes NAME.restored.EXT, with the originals that the batch's vault holds.
std::vector<FileOutcome> restore_files(const TextBatch& batch, const std::string& passphrase,
                                       const Observer& observer = {});

/// Writes NAME.entities.jsonl: Extraction::json for the file, or for each record's field.
std::vector<FileOutcome> extract_files(const Extractor& extractor, const ExtractOptions& options,
                                       const TextBatch& batch, const Observer& observer = {});

}  // namespace hushpage
