#include "core/entity_reader.h"

#include <nlohmann/json.hpp>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/limits.h"
#include "models/gliner2/decode.h"
#include "models/store.h"
#include "models/token_classifier/entities.h"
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

std::vector<Json> tag_entities(const token_classifier::Model& model,
                               std::span<const std::string_view> texts,
                               const ExtractOptions& options, const Observer& observer) {
  if (!options.schema.empty()) fail(ErrorCode::usage, "a schema needs a GLiNER2 detector");
  const Json empty = empty_lists(model, options.labels);
  std::vector<Json> results;
  for (const auto& windows :
       model.classify_all(texts, token_classifier::kPipelineOverlap, observer)) {
    const std::string_view text = texts[results.size()];
    CodePointOffsets offsets(text);
    Json lists = empty;
    for (const auto& [label, place, score] :
         group_entities(windows, model.tags(), options.aggregation)) {
      if (!lists.contains(label) || score < options.threshold.value_or(0)) continue;
      lists[label].push_back({{"text", place.in(text)},
                              {"confidence", score},
                              {"start", offsets(place.begin)},
                              {"end", offsets(place.end)}});
    }
    results.push_back({{"entities", lists}});
  }
  return results;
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

// Equal for the options that give one text the same result.
std::string kind_of(const ExtractOptions& options) {
  Json kind = {options.schema, options.threshold.value_or(-1), options.aggregation};
  for (const Label& label : options.labels) kind.push_back({label.name, label.description});
  return kind.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

float checked_threshold(float threshold) {
  if (!(threshold >= 0 && threshold <= 1))
    fail(ErrorCode::usage, "a threshold must be from 0 to 1");
  return threshold;
}

void check_schema(std::string_view json) { gliner2::parse_schema(json); }

EntityQuery::EntityQuery(std::string_view utf8, const ExtractOptions& given)
    : text(utf8), options(given) {
  Bytes::check_size(text.size(), ErrorCode::input, limits::kValueBytes);
  if (valid_utf8(text) != text) fail(ErrorCode::input, "the text is not UTF-8");
  checked_threshold(options.threshold.value_or(0));
  schema = schema_of(options);
}

EntityReader::EntityReader(const Checkpoint& checkpoint, Compute compute,
                           const SharedModels& store) {
  if (gliner2::is_gliner2(checkpoint.folder)) {
    gliner2_ = ModelStore::network<gliner2::Model>(store, checkpoint, compute);
  } else {
    classifier_ = ModelStore::network<token_classifier::Model>(store, checkpoint, compute);
  }
}

Extraction EntityReader::extract(const EntityQuery& query, const Observer& observer) const {
  const ExtractOptions& options = query.options;
  if (gliner2_ && query.schema.empty())
    fail(ErrorCode::usage, "GLiNER2 needs --labels or --schema");
  const auto work = [&](std::span<const std::string_view> texts, const Observer& everyone) {
    return classifier_
               ? tag_entities(*classifier_, texts, options, everyone)
               : gliner2::extract_all(*gliner2_, texts, query.schema,
                                      options.threshold.value_or(kGliner2Threshold), everyone);
  };
  return extraction_of(
      batches_.run(std::span(&query.text, 1), kind_of(options), observer, work).front());
}

}  // namespace hushpage
