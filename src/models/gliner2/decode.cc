#include "models/gliner2/decode.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "models/encoder/probabilities.h"
#include "text/unicode.h"

namespace hushpage::gliner2 {
namespace {

struct ScoredSpan {
  std::size_t first_word, last_word;
  float score;
};

Json classify(const Group& group, std::vector<float> scores) {
  if (group.uses_sigmoid) {
    std::ranges::transform(scores, scores.begin(), encoder::sigmoid);
  } else {
    encoder::softmax(scores);
  }
  const auto describe = [&](std::size_t i) {
    return Json{{"label", group.fields[i].name}, {"confidence", scores[i]}};
  };
  if (!group.is_multi_label) return describe(encoder::index_of_best(scores));

  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] >= group.class_threshold) chosen.push_back(i);
  }
  if (chosen.empty()) chosen = {encoder::index_of_best(scores)};
  if (group.top_k != 0) {
    std::ranges::stable_sort(chosen, std::greater<>(), [&](std::size_t i) { return scores[i]; });
    chosen.resize(std::min(chosen.size(), group.top_k));
  }
  Json list = Json::array();
  for (const std::size_t i : chosen) list.push_back(describe(i));
  return list;
}

class WindowDecoder {
 public:
  WindowDecoder(const Window& window, std::string_view text, CodePointOffsets& offsets,
                const Prompt& prompt, float threshold)
      : window_(window), text_(text), prompt_(prompt), threshold_(threshold) {
    for (const Range& word : window.words) {
      const std::size_t added = window.has_added_period && &word == &window.words.back() ? 1 : 0;
      const std::size_t start = offsets(word.begin);
      places_.push_back({start, offsets(word.end - added) + added});
    }
  }

  Json decode(const Schema& schema) const {
    Json result = Json::object();
    Json relations = Json::object();
    for (std::size_t i = 0; i < schema.size(); ++i) {
      const Group& group = schema[i];
      const GroupScores& scores = window_.groups[i];
      if (group.task == Task::classification) {
        result[group.name] = classify(group, scores.class_logits);
      } else if (group.task == Task::relation) {
        add_relation(group, instances(group, scores), result, relations);
      } else if (scores.count == 0) {
        result[group.name] = Json::object();
      } else {
        result[group.name] = group.task == Task::entities ? fields(group, scores.first_query)
                                                          : instances(group, scores);
      }
    }
    for (const Group& group : schema) {
      if (group.task == Task::relation) relations.emplace(group.name, Json::array());
    }
    if (!relations.empty()) result["relation_extraction"] = relations;
    return result;
  }

 private:
  // The package files a described relation under its title, and outside the others if it is empty.
  static void add_relation(const Group& group, const Json& found, Json& result, Json& relations) {
    (found.empty() && !group.instruction.empty() ? result : relations)[group.title()] = found;
  }

  // Best first, and none that overlaps a better one.
  std::vector<ScoredSpan> best_spans(std::size_t query, float threshold) const {
    std::vector<ScoredSpan> spans;
    for (std::size_t word = 0; word < places_.size(); ++word) {
      for (std::size_t extra = 0; extra < std::min(window_.widths, places_.size() - word);
           ++extra) {
        const float score = window_.span_score(query, word, extra);
        if (score >= threshold) spans.push_back({word, word + extra, score});
      }
    }
    std::ranges::stable_sort(spans, std::greater<>(), &ScoredSpan::score);
    std::vector<ScoredSpan> kept;
    for (const ScoredSpan& span : spans) {
      const auto overlaps = [&](const ScoredSpan& other) {
        return span.first_word <= other.last_word && other.first_word <= span.last_word;
      };
      if (std::ranges::none_of(kept, overlaps)) kept.push_back(span);
    }
    return kept;
  }

  // The package cuts a long text's spans from the whole text, where it has that many characters.
  std::string text_of(const ScoredSpan& span) const {
    Range place{window_.words[span.first_word].begin, window_.words[span.last_word].end};
    if (!window_.has_added_period || span.last_word + 1 < places_.size()) {
      return std::string(place.in(text_));
    }
    if (--place.end == text_.size()) return std::string(place.in(text_)) + ".";
    return std::string(Range{place.begin, code_point_at(text_, place.end).end}.in(text_));
  }

  Json spans_of(const Field& field, std::size_t query) const {
    Json list = Json::array();
    for (const ScoredSpan& span : best_spans(query, field.threshold.value_or(threshold_))) {
      list.push_back({{"text", text_of(span)},
                      {"confidence", span.score},
                      {"start", places_[span.first_word].begin},
                      {"end", places_[span.last_word].end}});
    }
    return list;
  }

  Json choices_of(const Field& field, std::size_t query) const {
    std::vector<std::pair<float, std::string>> passed;
    std::set<std::size_t> seen;
    for (const std::string& choice : field.choices) {
      const std::size_t word = prompt_.find_choice(choice);
      const float score = window_.choice_score(query, word);
      if (score >= field.threshold.value_or(threshold_) && seen.insert(word).second) {
        passed.emplace_back(score, choice);
      }
    }
    if (field.is_single) {
      std::ranges::stable_sort(passed, std::greater<>(), &std::pair<float, std::string>::first);
    }
    Json list = Json::array();
    for (const auto& [score, choice] : passed)
      list.push_back({{"text", choice}, {"confidence", score}});
    return list;
  }

  Json fields(const Group& group, std::size_t query) const {
    Json values = Json::object();
    for (const Field& field : group.fields) {
      const Json list = field.choices.empty() ? spans_of(field, query) : choices_of(field, query);
      values[field.name] = !field.is_single ? list : list.empty() ? Json() : list.front();
      ++query;
    }
    return values;
  }

  // A record needs one of its fields, and a relation both.
  Json instances(const Group& group, const GroupScores& scores) const {
    Json list = Json::array();
    for (std::size_t step = 0; step < scores.count; ++step) {
      const Json values = fields(group, scores.first_query + step * group.fields.size());
      const auto found = std::count_if(values.begin(), values.end(),
                                       [](const Json& value) { return !value.empty(); });
      if (found >= (group.task == Task::relation ? 2 : 1)) list.push_back(values);
    }
    return list;
  }

  const Window& window_;
  std::string_view text_;
  const Prompt& prompt_;
  float threshold_;
  std::vector<Range> places_;  // The words, in code points.
};

}  // namespace

std::vector<Json> extract_all(const Model& model, std::span<const std::string_view> texts,
                              const Schema& schema, float threshold, const Observer& observer) {
  const Prompt prompt = model.prompt_for(schema);
  std::vector<CodePointOffsets> offsets(texts.begin(), texts.end());
  std::vector<std::vector<Json>> windows(texts.size());
  model.score_all(texts, schema, prompt, observer, [&](std::size_t i, const Window& window) {
    windows[i].push_back(
        WindowDecoder(window, texts[i], offsets[i], prompt, threshold).decode(schema));
  });
  std::vector<Json> results;
  results.reserve(texts.size());
  for (const std::vector<Json>& parts : windows)
    results.push_back(parts.size() == 1 ? parts.front() : merge_windows(parts, schema));
  return results;
}

Json extract(const Model& model, std::string_view text, const Schema& schema, float threshold,
             const Observer& observer) {
  return extract_all(model, {&text, 1}, schema, threshold, observer).front();
}

}  // namespace hushpage::gliner2
