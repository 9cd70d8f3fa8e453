#include "models/token_classifier/entities.h"

#include <algorithm>

#include "models/encoder/probabilities.h"

namespace hushpage::token_classifier {
namespace {

struct TaggedWord {
  std::size_t tag;
  Range place;
  float score;
};

TaggedWord tag_word(const Window& window, std::size_t first, std::size_t end,
                    Aggregation aggregation) {
  std::vector<float> scores = window.probabilities[first];
  for (std::size_t i = first + 1; i < end; ++i) {
    const std::vector<float>& other = window.probabilities[i];
    if (aggregation == Aggregation::max && std::ranges::max(other) > std::ranges::max(scores)) {
      scores = other;
    } else if (aggregation == Aggregation::average) {
      std::ranges::transform(scores, other, scores.begin(), std::plus<>());
    }
  }
  const std::size_t tag = encoder::index_of_best(scores);
  const auto count = static_cast<float>(aggregation == Aggregation::average ? end - first : 1);
  return {tag,
          {window.tokens[first].place.begin, window.tokens[end - 1].place.end},
          scores[tag] / count};
}

std::vector<TaggedWord> tag_words(const Window& window, Aggregation aggregation) {
  std::vector<TaggedWord> words;
  for (std::size_t first = 0, end = 1; first < window.tokens.size(); first = end++) {
    while (aggregation != Aggregation::simple && end < window.tokens.size() &&
           window.tokens[end].continues_word) {
      ++end;
    }
    words.push_back(tag_word(window, first, end, aggregation));
  }
  return words;
}

void append_entities(const std::vector<TaggedWord>& words, const std::vector<std::string>& tags,
                     std::vector<TaggedEntity>& entities) {
  for (std::size_t first = 0, end = 1; first < words.size(); first = end++) {
    const std::string_view label = label_of(tags[words[first].tag]);
    float sum = words[first].score;
    for (; end < words.size(); ++end) {
      const std::string& tag = tags[words[end].tag];
      if (tag.starts_with("B-") || label_of(tag) != label) break;
      sum += words[end].score;
    }
    if (label == "O") continue;
    const std::string& tag = tags[words[first].tag];
    entities.push_back({tag.substr(tag.find('-') + 1),
                        {words[first].place.begin, words[end - 1].place.end},
                        sum / static_cast<float>(end - first)});
  }
}

// The longer of two that overlap wins, and then the surer.
std::vector<TaggedEntity> without_overlaps(std::vector<TaggedEntity> entities) {
  std::ranges::stable_sort(entities, {}, [](const TaggedEntity& e) { return e.place.begin; });
  std::vector<TaggedEntity> kept;
  for (const TaggedEntity& entity : entities) {
    if (kept.empty() || entity.place.begin >= kept.back().place.end) {
      kept.push_back(entity);
    } else if (std::pair(entity.place.size(), entity.score) >
               std::pair(kept.back().place.size(), kept.back().score)) {
      kept.back() = entity;
    }
  }
  return kept;
}

}  // namespace

std::string_view label_of(std::string_view tag) {
  return tag.starts_with("B-") || tag.starts_with("I-") ? tag.substr(2) : tag;
}

std::vector<TaggedEntity> group_entities(const std::vector<Window>& windows,
                                         const std::vector<std::string>& tags,
                                         Aggregation aggregation) {
  std::vector<TaggedEntity> entities;
  for (const Window& window : windows)
    append_entities(tag_words(window, aggregation), tags, entities);
  return windows.size() > 1 ? without_overlaps(std::move(entities)) : entities;
}

}  // namespace hushpage::token_classifier
