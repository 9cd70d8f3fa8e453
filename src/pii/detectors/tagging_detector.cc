// A token classifier's probabilities without the pipeline's decoding, which loses names: it splits
// the probability of a person between B- and I-, and lets a sure "O" on a comma outvote its word.

#include <unicode/uchar.h>

#include <algorithm>
#include <map>

#include "models/store.h"
#include "models/token_classifier/model.h"
#include "pii/detectors/detector.h"
#include "pii/detectors/tags.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

constexpr std::size_t kOverlap = 64;
constexpr float kThreshold = 0.5F;

std::size_t word_end(std::string_view text, std::size_t at) {
  while (at < text.size() && is_word_character(code_point_at(text, at).value))
    at = code_point_at(text, at).end;
  return at;
}

// Leaves a character whose other case has another length, so that offsets hold.
void change_case(std::string& text, Range part, UChar32 (*change)(UChar32)) {
  for (std::size_t at = part.begin; at < part.end;) {
    const auto [value, end] = code_point_at(text, at);
    std::string changed;
    append_code_point(changed, change(value));
    if (changed.size() == end - at) text.replace(at, changed.size(), changed);
    at = end;
  }
}

// To BERT a line end is a space, so it reads a letterhead's lines as one long name. A short line of
// capitalised words gets a mark in its place.
std::string with_lines_parted(std::string text) {
  constexpr std::size_t kLongest = 40;
  for (Range line; (line.end = text.find('\n', line.begin)) != std::string::npos;
       line.begin = line.end + 1) {
    const std::string_view words = trim(line.in(text));
    const auto starts_lower = [](char before, char byte) {
      return before == ' ' && is_ascii_lower(byte);
    };
    if (words.empty() || words.size() > kLongest || words.ends_with('-') || words.ends_with(',') ||
        words.ends_with(':') || words.ends_with('.'))
      continue;
    if (!is_ascii_lower(words.front()) &&
        std::ranges::adjacent_find(words, starts_lower) == words.end())
      text[line.end] = ',';
  }
  return text;
}

class TaggingDetector final : public Detector {
 public:
  TaggingDetector(const Checkpoint& checkpoint, const Policy& policy, Compute compute,
                  const SharedModels& store)
      : policy_(policy),
        model_(ModelStore::network<token_classifier::Model>(store, checkpoint, compute)),
        is_cased_(model_->tokenize("The").front().id != model_->tokenize("the").front().id),
        tags_(read_tags(model_->tags())) {}

  bool takes_labels() const override { return false; }
  // A checkpoint does not state its languages, so no more is assumed than of bert-ner.
  bool knows_language(std::string_view language) const override { return language == "eng"; }
  // A vocabulary without case holds common names in lower case too.
  bool is_common_word(std::string_view word) const override {
    return is_cased_ && is_ascii_lower(word.back()) && !is_unfamiliar(word);
  }

  std::vector<std::vector<Claim>> detect(std::span<const std::string> originals,
                                         const Observer& observer) const override {
    std::vector<std::string> texts;
    texts.reserve(originals.size());
    for (const std::string& text : originals)
      texts.push_back(with_lines_parted(with_usual_case(as_prose(text))));
    const auto windows = model_->classify_all(
        std::vector<std::string_view>(texts.begin(), texts.end()), kOverlap, observer);
    std::vector<std::vector<Claim>> claims(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      for (const token_classifier::Window& window : windows[i])
        add_entities(texts[i], window, claims[i]);
    }
    return claims;
  }

 private:
  // Cased models lean on capitals. So a word in capitals, and in a line without any, a word that
  // the vocabulary does not hold in lower case, is shown with just its first.
  std::string with_usual_case(std::string_view original) const {
    std::string text(original);
    for (Range line; line.begin < text.size(); line.begin = line.end + 1) {
      line.end = std::min(text.find('\n', line.begin), text.size());
      const bool is_all_lower = lower_case(line.in(text)) == line.in(text);
      std::size_t last_changed = std::string::npos;
      for (Range word{line.begin}; word.begin < line.end; word.begin = word.end) {
        word.end = word_end(text, word.begin);
        const Range first{word.begin, code_point_at(text, word.begin).end};
        if (word.size() < 3) {
          if (is_all_lower && word.size() == 1 && is_between_names(text, word, last_changed))
            change_case(text, word, u_toupper);
          word.end = std::max(word.end, first.end);
        } else if (is_all_lower && is_unfamiliar(word.in(text))) {
          change_case(text, first, u_toupper);
          last_changed = word.end;
        } else if (word.size() > 3 && is_in_capitals(word.in(text))) {
          change_case(text, {first.end, word.end}, u_tolower);
        }
      }
    }
    return text;
  }

  bool is_between_names(std::string_view text, Range letter, std::size_t last_name_end) const {
    const std::size_t next = std::min(text.find_first_not_of(". ", letter.end), text.size());
    return last_name_end + 1 == letter.begin && letter.begin > 0 &&
           is_unfamiliar(Range{next, word_end(text, next)}.in(text));
  }

  bool is_unfamiliar(std::string_view word) const { return model_->tokenize(word).size() > 1; }

  // The model often takes a rare given name for the sentence's first word.
  bool may_be_given_name(std::string_view text, Range word, Range next) const {
    return word.size() > 2 && Range{word.end, next.begin}.in(text) == " " &&
           u_isupper(code_point_at(text, word.begin).value) != 0 &&
           is_unfamiliar(lower_case(word.in(text)));
  }

  static bool is_in_capitals(std::string_view word) {
    for (std::size_t at = 0; at < word.size(); at = code_point_at(word, at).end) {
      if (u_isupper(code_point_at(word, at).value) == 0) return false;
    }
    return true;
  }

  struct Score {
    float whole = 0;
    bool begins = false;
  };

  // To keep a person for an organisation is worse than the reverse, so the probability of an entity
  // that stays counts against one that goes at only this weight.
  static constexpr float kKeptWeight = 0.2F;

  std::map<TypeId, Score> scores_of(const std::vector<float>& probabilities) const {
    std::map<TypeId, std::pair<float, float>> sums;  // In all, and as a beginning.
    float kept = 0;
    for (std::size_t i = 0; i < tags_.size(); ++i) {
      if (tags_[i].type == TypeId::none) continue;
      sums[tags_[i].type].first += probabilities[i];
      if (tags_[i].begins) sums[tags_[i].type].second += probabilities[i];
      if (policy_.keeps(tags_[i].type)) kept += probabilities[i];
    }
    std::map<TypeId, Score> scores;
    for (const auto& [type, sum] : sums) {
      const float total = policy_.keeps(type) ? 1 : 1 - (1 - kKeptWeight) * kept;
      scores[type] = {std::min(sum.first / total, 1.0F), 2 * sum.second > sum.first};
    }
    return scores;
  }

  // A word is judged by its first token, as in training.
  void add_entities(std::string_view text, const token_classifier::Window& window,
                    std::vector<Claim>& claims) const {
    std::map<TypeId, std::size_t> open;  // The claims that the next word may continue.
    Range previous, judged;
    for (std::size_t i = 0; i < window.tokens.size(); ++i) {
      Range word = window.tokens[i].place;
      while (word.begin < word.end && trim(text.substr(word.begin, 1)).empty()) ++word.begin;
      if (word.size() == 0 || word.begin < judged.end) continue;
      word.end = std::max(word.end, word_end(text, word.begin));
      previous = std::exchange(judged, word);

      for (const auto& [type, score] : scores_of(window.probabilities[i])) {
        if (score.whole < policy_.threshold(type).value_or(kThreshold)) {
          open.erase(type);
        } else if (open.contains(type) && !score.begins) {
          Claim& claim = claims[open[type]];
          claim.place.end = word.end;
          claim.score = std::max(claim.score, score.whole);
        } else {
          const bool takes_previous = type == TypeId::person && !open.contains(type) &&
                                      may_be_given_name(text, previous, word);
          open[type] = claims.size();
          claims.push_back({{takes_previous ? previous.begin : word.begin, word.end},
                            type,
                            Basis::detector,
                            score.whole});
        }
      }
    }
  }

  const Policy& policy_;
  std::shared_ptr<const token_classifier::Model> model_;
  bool is_cased_;
  std::vector<Tag> tags_;
};

}  // namespace

std::unique_ptr<Detector> load_tagging_detector(const Checkpoint& checkpoint, const Policy& policy,
                                                Compute compute, const SharedModels& store) {
  return std::make_unique<TaggingDetector>(checkpoint, policy, compute, store);
}

}  // namespace hushpage::pii
