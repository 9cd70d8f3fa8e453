#include "hushpage/extract.h"

#include <mutex>
#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/observe.h"
#include "models/gliner2/decode.h"
#include "models/token_classifier/entities.h"
#include "ops/device.h"
#include "pipeline/detectors.h"
#include "pipeline/scan_lines.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

constexpr float kGliner2Threshold = 0.5;

gliner2::Schema schema_of(const ExtractOptions& options) {
  gliner2::Schema schema;
  if (!options.schema.empty()) {
    schema = with_context("cannot use the schema",
                          [&] { return gliner2::parse_schema(options.schema); });
  }
  std::vector<gliner2::Field> fields;
  for (const auto& [name, description] : options.labels) {
    fields.push_back({valid_utf8(name)});
    if (!description.empty()) fields.back().description = valid_utf8(description);
  }
  gliner2::add_entities(schema, fields);
  return schema;
}

// The model's own labels that were asked for, in any case; all of them if none was.
Json empty_lists(const token_classifier::Model& model, const std::vector<Label>& asked) {
  Json all = Json::object();
  for (const std::string& tag : model.tags()) {
    if (tag != "O") all.emplace(tag.substr(tag.find('-') + 1), Json::array());
  }
  Json chosen = Json::object();
  for (const Label& label : asked) {
    std::string known;
    bool is_known = false;
    for (const auto& own : all.items()) {
      if (lower_case(own.key()) == lower_case(label.name)) {
        chosen[own.key()] = Json::array();
        is_known = true;
      }
      known += (known.empty() ? "" : ", ") + own.key();
    }
    if (!is_known) {
      fail(ErrorCode::usage, "this detector has no label \"", label.name, "\", only ", known,
           ". GLiNER2 takes any label.");
    }
  }
  return asked.empty() ? all : chosen;
}

Json tag_entities(const token_classifier::Model& model, std::string_view text,
                  const ExtractOptions& options, const Observer& observer) {
  if (!options.schema.empty()) fail(ErrorCode::usage, "a schema needs a GLiNER2 detector");
  Json lists = empty_lists(model, options.labels);
  CodePointOffsets offsets(text);
  const auto windows = model.classify(text, token_classifier::kPipelineOverlap, observer);
  for (const auto& [label, place, score] :
       group_entities(windows, model.tags(), options.aggregation)) {
    if (!lists.contains(label) || score < options.threshold.value_or(0)) continue;
    lists[label].push_back({{"text", place.in(text)},
                            {"confidence", score},
                            {"start", offsets(place.begin)},
                            {"end", offsets(place.end)}});
  }
  return {{"entities", lists}};
}

Extraction extraction_of(const Json& result) {
  Extraction extraction{{}, result.dump()};
  if (!result.contains("entities")) return extraction;
  for (const auto& list : result["entities"].items()) {
    for (const Json& entity :
         list.value().is_object() ? Json::array({list.value()}) : list.value()) {
      extraction.entities.push_back(
          {list.key(), entity["text"], entity["start"], entity["end"], entity["confidence"]});
    }
  }
  return extraction;
}

std::string whole_text_of(const textfile::TextFile& file) {
  std::string text;
  for (textfile::Decoder decoder = file.decoder(); decoder.append_to(text);) {
    Bytes::check_size(text.size(), ErrorCode::input, limits::kValueBytes);
  }
  return std::string(without_byte_order_mark(text));
}

// The text of each record's field, or else the file's.
void for_each_text(const textfile::TextFile& file, TextOutcome& outcome,
                   const std::function<void(std::string_view)>& use) {
  if (file.fields.empty()) return use(whole_text_of(file));
  MissingFields missing;
  const auto reader = file.pieces();
  for (textfile::Piece piece; reader->read(piece);) {
    missing.note(piece);
    if (piece.values.size() > 1)
      fail(ErrorCode::input, "a record has several values in that field; extract takes one");
    if (piece.ends_record)
      use(piece.values.empty() ? "" : piece.values.front().text.in(piece.passage.text));
  }
  missing.report(file, outcome);
}

}  // namespace

class Extractor::Engine {
 public:
  Engine(std::string name, Compute compute) : name_(std::move(name)), compute_(compute) {}

  Json extract(std::string_view text, const ExtractOptions& options, const Observer& observer) {
    const float threshold = checked_threshold(options.threshold.value_or(kGliner2Threshold));
    const gliner2::Schema schema = schema_of(options);
    load(observer);
    if (classifier_) return tag_entities(*classifier_, text, options, observer);
    if (schema.empty()) fail(ErrorCode::usage, "GLiNER2 needs --labels or --schema");
    return gliner2::extract(*gliner2_, text, schema, threshold, observer);
  }

 private:
  void load(const Observer& observer) {
    const std::lock_guard lock(mutex_);
    if (gliner2_ || classifier_) return;
    if (name_ == kNoDetector)
      fail(ErrorCode::usage, "extract needs a detector; scan runs the rules alone");
    open_detector(name_,
                  advise_small_detector(name_) +
                      "A token classifier has fixed labels, so leave out --labels.",
                  observer, [&](const std::filesystem::path& folder) {
                    if (gliner2::is_gliner2(folder)) {
                      gliner2_.emplace(folder, make_ops(compute_));
                    } else {
                      classifier_.emplace(folder, make_ops(compute_));
                    }
                  });
  }

  std::string name_;
  Compute compute_;
  std::mutex mutex_;
  std::optional<gliner2::Model> gliner2_;
  std::optional<token_classifier::Model> classifier_;
};

void check_schema(std::string_view json) { gliner2::parse_schema(json); }

Extractor::Extractor(std::string detector, int threads, bool fast, Device device)
    : engine_(std::make_shared<Engine>(std::move(detector), Compute(threads, fast, device))) {}

Extraction Extractor::extract(std::string_view text, const ExtractOptions& options,
                              const Observer& observer) const {
  Bytes::check_size(text.size(), ErrorCode::input, limits::kValueBytes);
  if (valid_utf8(text) != text) fail(ErrorCode::input, "the text is not UTF-8");
  return extraction_of(engine_->extract(text, options, observer));
}

std::vector<TextOutcome> extract_files(const Extractor& extractor, const ExtractOptions& options,
                                       const TextBatch& batch, const Observer& observer) {
  TextRun run(batch, ".entities", TextRun::Result::json_lines, observer);
  for (std::size_t i = 0; i < run.size(); ++i) {
    TextOutcome& outcome = run.outcome(i);
    run.produce(i, [&](const textfile::TextFile& file, const Write& write) {
      for_each_text(file, outcome, [&](std::string_view text) {
        const Extraction extraction = extractor.extract(text, options, observer);
        outcome.values += extraction.entities.size();
        write(
            (run.names_files() ? with_file_name(extraction.json, outcome.input) : extraction.json) +
            "\n");
      });
    });
    run.commit();
  }
  return run.finish();
}

}  // namespace hushpage
