// A token classifier that was trained on documents as well as sentences, such as our own. It sees
// where lines and cells end, every token has a label, and its hushpage.json says how to read it.

#include <unicode/uchar.h>

#include <algorithm>

#include "base/arithmetic.h"
#include "models/store.h"
#include "models/token_classifier/model.h"
#include "pii/detectors/detector.h"
#include "pii/detectors/tags.h"
#include "pii/tokens.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

using token_classifier::Window;

// A word next to a finding joins it at this score, since half a value is a leak.
constexpr float kScoreToJoin = 0.2F;

struct Score {
  float whole = 0;
  float as_beginning = 0;
};

// In scripts without spaces, the model's own tokens are the words.
bool is_within_word(std::string_view text, std::size_t at) {
  const auto is_spelt = [&](std::size_t start) {
    const int value = code_point_at(text, start).value;
    return value < kFirstIdeograph && is_word_character(value);
  };
  std::size_t before = at - 1;
  while (before > 0 && is_continuation_byte(text[before])) --before;
  return is_spelt(before) && is_spelt(at);
}

class LayoutDetector final : public Detector {
 public:
  LayoutDetector(const Checkpoint& checkpoint, const Policy& policy, Compute compute,
                 const SharedModels& store)
      : model_(ModelStore::network<token_classifier::Model>(store, checkpoint, compute)) {
    const Config reading = checkpoint.config(kReadingFile);
    if (reading["version"].size() != 1) reading["version"].reject("needs a newer hushpage");
    for (const Config& language : reading["languages"].items())
      languages_.push_back(language.text());
    window_ = std::min(reading["window"].size(), model_->window_tokens());
    overlap_ = std::min(reading["overlap"].index(), window_ / 2);
    line_mark_ = ids_of(model_->tokenize(reading["marks"]["line"].text()));
    cell_mark_ = ids_of(model_->tokenize(reading["marks"]["cell"].text()));
    tags_ = read_tags(model_->tags());
    for (const Tag& tag : tags_) {
      if (tag.type == TypeId::none || std::ranges::count(types_, tag.type, &Type::id) > 0) continue;
      const auto own = static_cast<float>(reading["thresholds"][policy[tag.type].type].number());
      types_.push_back({tag.type, policy.threshold(tag.type).value_or(own)});
    }
  }

  bool takes_labels() const override { return false; }
  bool knows_language(std::string_view language) const override {
    return std::ranges::count(languages_, language) > 0;
  }
  // The vocabulary is sorted by frequency, and a name is more frequent with its capital.
  bool is_common_word(std::string_view word) const override {
    const std::vector<PlacedToken> lower = model_->tokenize(word);
    if (lower.size() != 1) return false;
    const auto [first, rest] = code_point_at(word, 0);
    std::string capitalised;
    append_code_point(capitalised, u_totitle(first));
    const std::vector<PlacedToken> capital =
        model_->tokenize(capitalised.append(word.substr(rest)));
    return capital.size() != 1 || lower.front().id <= capital.front().id;
  }

  std::vector<std::vector<Claim>> detect(std::span<const std::string> texts,
                                         const Observer& observer) const override {
    std::vector<std::vector<Window>> windows;
    windows.reserve(texts.size());
    for (const std::string& text : texts) windows.push_back(windows_of(tokens_with_marks(text)));
    model_->classify_windows(windows, observer);
    std::vector<std::vector<Claim>> claims(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      for (const Type& type : types_)
        add_entities(words_of(texts[i], windows[i], type.id), type, claims[i]);
      std::erase_if(claims[i],
                    [&](const Claim& claim) { return is_doubtful_word(texts[i], claim); });
    }
    return claims;
  }

 private:
  struct Type {
    TypeId id;
    float threshold;
  };

  struct Word {
    Range place;
    float score = 0;
    bool begins = false;
  };

  // The low threshold for names is meant for rare words. An everyday one must be likelier than not.
  bool is_doubtful_word(std::string_view text, const Claim& claim) const {
    return claim.type == TypeId::person && claim.score < 0.5F &&
           code_point_at(text, claim.place.begin).value < kFirstIdeograph &&
           is_common_word(lower_case(claim.place.in(text)));
  }

  // A mark's place is empty.
  std::vector<PlacedToken> tokens_with_marks(std::string text) const {
    std::ranges::replace(text, kCellEnd, '\t');
    for (const char end : {kRowEnd, '\f', '\v', '\r'}) std::ranges::replace(text, end, '\n');
    std::vector<PlacedToken> tokens;
    for (const PlacedToken& token : model_->tokenize(text)) {
      const std::size_t at = token.place.begin;
      const std::size_t last_end = tokens.empty() ? at : std::min(tokens.back().place.end, at);
      const std::string_view gap = Range{last_end, at}.in(text);
      const auto holds = [&](std::string_view part) {
        return gap.find(part) != std::string_view::npos;
      };
      if (holds("\n") || holds("\t") || holds("   ")) {
        for (const TokenId id : holds("\n") ? line_mark_ : cell_mark_)
          tokens.push_back({id, {at, at}});
      }
      tokens.push_back(token);
    }
    return tokens;
  }

  // All of one length, so that the last is no scrap without context.
  std::vector<Window> windows_of(const std::vector<PlacedToken>& tokens) const {
    if (tokens.empty()) return {};
    const std::size_t fresh = std::max(tokens.size(), overlap_ + 1) - overlap_;
    const std::size_t count = divide_up(fresh, window_ - overlap_);
    std::vector<Window> windows;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t first = fresh * i / count;
      const std::size_t end = std::min(fresh * (i + 1) / count + overlap_, tokens.size());
      windows.push_back({first, {tokens.data() + first, tokens.data() + end}});
    }
    return windows;
  }

  Score score_of(const std::vector<float>& probabilities, TypeId type) const {
    Score score;
    for (std::size_t i = 0; i < tags_.size(); ++i) {
      if (tags_[i].type != type) continue;
      score.whole += probabilities[i];
      if (tags_[i].begins) score.as_beginning += probabilities[i];
    }
    return score;
  }

  // A token is judged in the window where it has more context, and a word by its likeliest token.
  std::vector<Word> words_of(std::string_view text, const std::vector<Window>& windows,
                             TypeId type) const {
    std::vector<Word> words;
    for (const Window& window : windows) {
      const std::size_t first = &window == &windows.front() ? 0 : overlap_ / 2;
      const std::size_t end =
          window.tokens.size() - (&window == &windows.back() ? 0 : overlap_ - overlap_ / 2);
      for (std::size_t i = first; i < end; ++i) {
        const Range place = window.tokens[i].place;
        if (place.size() == 0) continue;
        const Score score = score_of(window.probabilities[i], type);
        const bool continues =
            !words.empty() &&
            (place.begin < words.back().place.end ||
             (place.begin == words.back().place.end && is_within_word(text, place.begin)));
        if (!continues) words.push_back({place, 0, 2 * score.as_beginning > score.whole});
        words.back().place.end = std::max(words.back().place.end, place.end);
        words.back().score = std::max(words.back().score, std::min(score.whole, 1.0F));
      }
    }
    return words;
  }

  static void add_entities(const std::vector<Word>& words, const Type& type,
                           std::vector<Claim>& claims) {
    const float least = std::min(kScoreToJoin, type.threshold);
    for (std::size_t first = 0, end = 0; first < words.size(); first = end) {
      float best = words[first].score;
      for (end = first + 1;
           best >= least && end < words.size() && words[end].score >= least && !words[end].begins;
           ++end)
        best = std::max(best, words[end].score);
      if (best >= type.threshold)
        claims.push_back(
            {{words[first].place.begin, words[end - 1].place.end}, type.id, Basis::detector, best});
    }
  }

  std::shared_ptr<const token_classifier::Model> model_;
  std::vector<std::string> languages_;
  std::size_t window_ = 0, overlap_ = 0;
  std::vector<TokenId> line_mark_, cell_mark_;
  std::vector<Tag> tags_;
  std::vector<Type> types_;
};

}  // namespace

std::unique_ptr<Detector> load_layout_detector(const Checkpoint& checkpoint, const Policy& policy,
                                               Compute compute, const SharedModels& store) {
  return std::make_unique<LayoutDetector>(checkpoint, policy, compute, store);
}

}  // namespace hushpage::pii
