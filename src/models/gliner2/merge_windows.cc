#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "models/gliner2/decode.h"

namespace hushpage::gliner2 {
namespace {

using Values = std::vector<const Json*>;

bool is_scored(const Json& value) {
  return value.contains("confidence") && value["confidence"].is_number();
}

// Its own confidence, or the largest within it.
double confidence_of(const Json& value) {
  if (is_scored(value)) return value["confidence"];
  double largest = 0;
  if (!value.is_structured()) return largest;
  for (const Json& part : value) largest = std::max(largest, confidence_of(part));
  return largest;
}

Json without_confidences(Json value) {
  if (is_scored(value)) value.erase("confidence");
  if (!value.is_structured()) return value;
  for (Json& part : value) part = without_confidences(part);
  return value;
}

// The values of each key, in the order in which keys first appear.
std::vector<std::pair<std::string, Values>> by_key(const Values& objects) {
  std::vector<std::pair<std::string, Values>> groups;
  std::map<std::string, std::size_t> places;
  for (const Json* object : objects) {
    for (const auto& member : object->items()) {
      const auto [place, is_new] = places.emplace(member.key(), groups.size());
      if (is_new) groups.emplace_back(member.key(), Values());
      groups[place->second].second.push_back(&member.value());
    }
  }
  return groups;
}

Values flatten(const Values& values) {
  Values items;
  for (const Json* value : values) {
    if (value->is_array()) {
      for (const Json& item : *value) items.push_back(&item);
    } else if (!value->empty()) {
      items.push_back(value);
    }
  }
  return items;
}

// Of items that differ only in confidence, the surest stays, in the place of the first.
Json without_repeats(const Values& items) {
  Json kept = Json::array();
  std::map<std::string, std::size_t> places;
  for (const Json* item : items) {
    const auto [place, is_new] = places.emplace(without_confidences(*item).dump(), kept.size());
    if (is_new || confidence_of(*item) > confidence_of(kept[place->second])) {
      kept[place->second] = *item;
    }
  }
  return kept;
}

// The spans that do not overlap and have the largest total confidence, in the order of the text.
Json best_total(Values spans) {
  const auto end_of = [](const Json* span) { return span->at("end").get<std::size_t>(); };
  std::ranges::stable_sort(spans, {}, end_of);
  struct Choice {
    std::pair<double, std::size_t> total;  // Of confidences; then of spans.
    std::size_t before;
    bool takes_span;
  };
  std::vector<Choice> best(1);
  for (const Json* span : spans) {
    const std::size_t before =
        std::ranges::upper_bound(spans, span->at("start").get<std::size_t>(), {}, end_of) -
        spans.begin();
    const std::pair total{best[before].total.first + confidence_of(*span),
                          best[before].total.second + 1};
    best.push_back(total > best.back().total ? Choice{total, before, true}
                                             : Choice{best.back().total, best.size() - 1, false});
  }
  Json chosen = Json::array();
  for (std::size_t i = spans.size(); i > 0; i = best[i].before) {
    if (best[i].takes_span) chosen.push_back(*spans[i - 1]);
  }
  std::reverse(chosen.begin(), chosen.end());
  return chosen;
}

Json merge_entities(const Values& values, const Schema& schema) {
  const Group& group = *std::ranges::find(schema, Task::entities, &Group::task);
  Json merged = Json::object();
  for (const auto& [label, lists] : by_key(values)) {
    const Json spans = best_total(flatten(lists));
    const bool is_single = std::ranges::find(group.fields, label, &Field::name)->is_single;
    merged[label] = !is_single ? spans : spans.empty() ? Json() : spans.front();
  }
  return merged;
}

}  // namespace

Json merge_windows(const std::vector<Json>& results, const Schema& schema) {
  Values windows;
  for (const Json& result : results) windows.push_back(&result);
  Json merged = Json::object();
  for (const auto& [key, values] : by_key(windows)) {
    if (key == "entities") {
      merged[key] = merge_entities(values, schema);
    } else if (key == "relation_extraction") {
      for (const auto& [name, lists] : by_key(values))
        merged[key][name] = without_repeats(flatten(lists));
    } else if (is_scored(*values.front())) {
      merged[key] = *std::ranges::max(values, {}, [](const Json* v) { return confidence_of(*v); });
    } else {
      const Values items = flatten(values);
      merged[key] = items.empty() ? *values.front() : without_repeats(items);
    }
  }
  return merged;
}

}  // namespace hushpage::gliner2
