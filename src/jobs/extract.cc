#include "hushpage/extract.h"

#include <mutex>
#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/observe.h"
#include "catalog/detectors.h"
#include "catalog/gpu_passes.h"
#include "core/entity_reader.h"
#include "jobs/searched_files.h"
#include "sandbox/scope.h"
#include "sources/text/text_source.h"
#include "text/json_writer.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

std::string whole_text_of(const sources::TextFile& file) {
  std::string text;
  for (sources::Decoder decoder = file.decoder(); decoder.append_to(text);) {
    Bytes::check_size(text.size(), ErrorCode::input, limits::kValueBytes);
  }
  return std::string(without_byte_order_mark(text));
}

// The text of each record's field, or else the file's.
void for_each_text(const sources::TextFile& file, FileOutcome& outcome,
                   const std::function<void(std::string_view)>& use) {
  if (file.fields.empty()) return use(whole_text_of(file));
  sources::MissingFields missing;
  const auto reader = file.pieces();
  for (sources::Piece piece; reader->read(piece);) {
    missing.note(piece);
    if (piece.values.size() > 1)
      fail(ErrorCode::input, "a record has several values in that field; extract takes one");
    if (piece.ends_record)
      use(piece.values.empty() ? "" : piece.values.front().text.in(piece.passage.text));
  }
  missing.report(file, outcome.warnings);
}

}  // namespace

class Extractor::Engine {
 public:
  Engine(std::string name, Compute compute, SharedModels models)
      : name_(std::move(name)), compute_(compute), models_(std::move(models)) {}

  const EntityReader& reader(const Observer& observer) {
    const std::lock_guard lock(mutex_);
    if (reader_) return *reader_;
    if (name_ == kNoDetector)
      fail(ErrorCode::usage, "extract needs a detector; scan runs the rules alone");
    const std::string advice = name_ == kDefaultDetector
                                   ? ""
                                   : concat("For a model with fixed labels, pass --detector ",
                                            kDefaultDetector, " and leave out --labels.");
    open_detector(name_, advice, observer, [&](const Checkpoint& checkpoint) {
      reader_.emplace(checkpoint, settle_device(compute_, checkpoint.own_folder), models_);
    });
    return *reader_;
  }

 private:
  std::string name_;
  Compute compute_;
  SharedModels models_;
  std::mutex mutex_;
  std::optional<EntityReader> reader_;
};

Extractor::Extractor(std::string detector, int threads, bool fast, Device device,
                     SharedModels models)
    : engine_(std::make_shared<Engine>(std::move(detector), Compute(threads, fast, device),
                                       std::move(models))) {}

Extraction Extractor::extract(std::string_view text, const ExtractOptions& options,
                              const Observer& observer) const {
  const EntityQuery query(text, options);  // A wrong one costs no download.
  return engine_->reader(observer).extract(query, observer);
}

std::vector<FileOutcome> extract_files(const Extractor& extractor, const ExtractOptions& options,
                                       const TextBatch& batch, const Observer& observer) {
  const sandbox::Scope job(observer, batch.pages.page_timeout);
  FileLoop loop(files_of(batch), {.suffix = ".entities", .prints_many = true}, observer);
  loop.plan([](JobFile& file) {
    sources::require_text(FileLoop::open(file));
    file.outputs.push_back({".jsonl"});
  });
  // Options that do not fit the detector are refused once, not once a file.
  const auto is_wanted = [](const JobFile& file) {
    return !file.outcome.error && !file.outcome.skipped;
  };
  if (std::ranges::any_of(loop.files(), is_wanted)) extractor.extract("", options, observer);
  return loop.run([&](JobFile& file) {
    FileOutcome& outcome = file.outcome;
    const sources::TextFile text(FileLoop::open(file).input, outcome.input, batch.text);
    outcome.encoding = text.encoding;
    sources::Result& result = *loop.open_results(file).front();
    JsonWriter json([&](std::string_view bytes) { result.write(bytes); });
    for_each_text(text, outcome, [&](std::string_view record) {
      const Extraction extraction = extractor.extract(record, options, observer);
      outcome.values += extraction.entities.size();
      if (!loop.prints_several()) return result.write(extraction.json + "\n");
      json.open_object()
          .key("file")
          .value(outcome.input)
          .members(nlohmann::ordered_json::parse(extraction.json))
          .close();
    });
  });
}

}  // namespace hushpage
