#include "pii/lexicon/lexicon.h"

#include <algorithm>
#include <optional>

#include "base/fail.h"
#include "pii/lexicon/number_labels.h"
#include "pii/spelling.h"
#include "text/language.h"

namespace hushpage::pii {
namespace {

// As in "D.O.B.", "e-mail", "driver's licence" and "first_name".
bool is_passed_over(const Token& token) { return token.is_one_of(".-_'/"); }

std::uint32_t bit_of(char byte) { return 1U << (byte & 31); }

}  // namespace

std::vector<std::string> expand_braces(std::string_view pattern) {
  const std::size_t open = pattern.find('{');
  if (open == std::string_view::npos) return {std::string(pattern)};
  const std::size_t close = pattern.find('}', open);
  if (close == std::string_view::npos) fail(ErrorCode::internal, "a brace is open in ", pattern);
  const std::vector<std::string> endings = expand_braces(pattern.substr(close + 1));
  std::vector<std::string> phrases;
  for (Range choice{open + 1}; choice.begin <= close; choice.begin = choice.end + 1) {
    choice.end = pattern.find_first_of(",}", choice.begin);
    for (const std::string& ending : endings) {
      phrases.emplace_back(pattern.substr(0, open)).append(choice.in(pattern)).append(ending);
    }
  }
  return phrases;
}

// Most texts never need it, so it is found at the first word whose meaning depends on it.
class Lexicon::TextLanguage {
 public:
  TextLanguage(const Tokens& tokens, const std::vector<std::string>& known)
      : text_(tokens.text().cased()), known_(known) {}

  // Its index among the known ones; past the last if it is none of them.
  std::size_t index() {
    constexpr std::size_t kSampleBytes = 512;
    if (!index_)
      index_ =
          std::ranges::find(known_, language_of(text_.substr(0, kSampleBytes))) - known_.begin();
    return *index_;
  }

 private:
  std::string_view text_;
  const std::vector<std::string>& known_;
  std::optional<std::size_t> index_;
};

Lexicon::Entry& Lexicon::entry_of(std::string_view phrase) {
  const Tokens tokens(phrase);
  Spelling spelling;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_passed_over(tokens[i])) continue;
    for (const char byte : tokens.lower(i)) {
      prefixes_[spelling.hash].next_bytes |= bit_of(byte);
      spelling.add(byte);
    }
  }
  std::uint32_t& number = prefixes_[spelling.hash].entry;
  if (number == 0) {
    entries_.emplace_back();
    number = static_cast<std::uint32_t>(entries_.size());
  }
  Entry& entry = entries_[number - 1];
  entry.has_spaces = entry.has_spaces || phrase.find(' ') != std::string_view::npos;
  return entry;
}

void Lexicon::add_word(std::string_view phrase, WordClass word_class) {
  if (word_class == kStreetEnding || word_class == kIdEnding) {
    (word_class == kIdEnding ? id_endings_ : street_endings_)
        .emplace_back(FoldedText(phrase).lower());
    return;
  }
  std::vector<WordClasses>& by_language = entry_of(phrase).by_language;
  by_language.resize(languages_.size());
  by_language.back() |= word_class;
  if (word_class == kMaleTitle || word_class == kFemaleTitle) by_language.back() |= kTitle;
}

void Lexicon::add_label(std::string_view phrase, TypeId type, Reach reach) {
  Entry& entry = entry_of(phrase);
  if (entry.label == TypeId::none || reach < entry.reach) {
    entry.label = type;
    entry.reach = reach;
  }
}

void Lexicon::finish() {
  for (Entry& entry : entries_) {
    for (std::size_t i = 0; i < entry.by_language.size(); ++i) {
      const WordClasses classes = entry.by_language[i];
      entry.somewhere |= classes;
      const WordClasses shared = (classes & kOwnOnly) != 0 ? classes & kObjecting : classes;
      entry.in_lower_case |= languages_[i] == "eng" ? classes : shared;
      entry.everywhere |= languages_[i] == "eng" ? classes : shared & ~kObjecting;
    }
  }
}

WordClasses Lexicon::classes_of(const Entry& entry, const Token& first, std::size_t bytes,
                                TextLanguage& language) {
  // A phrase, or a long word, is no name by chance.
  constexpr std::size_t kLongestByChance = 4;
  const bool may_be_name = first.is_capitalised() && bytes <= kLongestByChance;
  const WordClasses classes = may_be_name ? entry.everywhere : entry.in_lower_case;
  if (classes == entry.somewhere || language.index() >= entry.by_language.size()) return classes;
  return classes | entry.by_language[language.index()];
}

void Lexicon::look_up(Tokens& tokens, std::size_t first, TextLanguage& language) const {
  constexpr std::size_t kMostTokens = 16;
  Token& token = tokens.edit(first);
  bool is_parted = false;
  Spelling spelling{token.spelling, token.size()};
  std::uint32_t next_bytes = ~0U;
  for (std::size_t i = first; i < first + kMostTokens && tokens[i].kind <= Kind::mark; ++i) {
    if (i > first && (tokens[i].gap == Gap::wide || tokens[i].gap == Gap::paragraph)) break;
    // "application (no. 123/45)"
    if (is_passed_over(tokens[i]) || (tokens[i].mark == '(' && tokens[i + 2].mark == '.')) continue;
    if ((next_bytes & bit_of(tokens.lower(i).front())) == 0) break;
    if (i > first) spelling.add(tokens.lower(i));
    const Prefix* prefix = prefixes_.find(spelling.hash);
    if (prefix == nullptr) break;
    next_bytes = prefix->next_bytes;
    is_parted = is_parted || (i > first && tokens[i].gap != Gap::none && tokens[i - 1].is_word());
    if (prefix->entry == 0) continue;
    const Entry& entry = entries_[prefix->entry - 1];
    // "Kunden Nummer" is one word, but "to go" is not Togo.
    constexpr std::size_t kShortestParted = 8;
    if (is_parted && !entry.has_spaces && spelling.size < kShortestParted) continue;
    const WordClasses classes = classes_of(entry, token, spelling.size, language);
    const auto length = static_cast<std::uint8_t>(i + 1 - first);
    if (i == first) token.classes = classes;
    if (i > first && classes != 0) {
      token.phrase_classes = classes;
      token.phrase_length = length;
    }
    if (entry.label != TypeId::none) {
      token.label = entry.label;
      token.reach = entry.reach;
      token.label_length = length;
    }
  }
}

// Compounds: "Lindenstraße" and "Spindnummer".
void Lexicon::note_ending(Tokens& tokens, std::size_t i) const {
  const std::string_view word = tokens.lower(i);
  const auto ends_word = [&](const std::string& ending) {
    constexpr std::size_t kShortestStem = 3;
    return word.back() == ending.back() && word.size() >= kShortestStem + ending.size() &&
           word.ends_with(ending);
  };
  Token& token = tokens.edit(i);
  if (token.is_capitalised() && std::ranges::any_of(id_endings_, ends_word)) {
    token.label = TypeId::id_number;
    token.reach = Reach::vague;
    token.label_length = 1;
  }
  // Such a word is a street only beside its number.
  const bool is_numbered = tokens[i - 1].is_number() || tokens[i + 1].is_number() ||
                           (tokens[i + 1].mark == '.' && tokens[i + 2].is_number());
  if (is_numbered && std::ranges::any_of(street_endings_, ends_word)) token.classes = kStreetEnding;
}

void Lexicon::annotate(Tokens& tokens) const {
  TextLanguage language(tokens, languages_);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word()) continue;
    look_up(tokens, i, language);
    // Hungarian's "u." is a street, but the one in "28 U.S.C." is not.
    if (tokens[i].size() == 1 &&
        !(tokens[i].is_lower() && tokens[i].gap == Gap::space && tokens[i + 1].mark == '.'))
      tokens.edit(i).classes &= ~kStreetAfter;
    constexpr std::size_t kShortestCompound = 5;
    if (tokens[i].size() >= kShortestCompound && tokens[i].classes == 0 &&
        tokens[i].label == TypeId::none)
      note_ending(tokens, i);
  }
  label_numbers(tokens);
}

}  // namespace hushpage::pii
