#include "pii/lexicon/lexicon.h"

#include <algorithm>

#include "base/fail.h"
#include "pii/spelling.h"

namespace hushpage::pii {
namespace {

// As in "D.O.B.", "e-mail", "driver's licence" and "first_name".
bool is_passed_over(const Token& token) { return token.is_one_of(".-_'/"); }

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

Lexicon::Entry& Lexicon::entry_of(std::string_view phrase) {
  const Tokens tokens(phrase);
  Spelling spelling;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_passed_over(tokens[i])) continue;
    for (const char byte : tokens.lower(i)) {
      entries_[spelling.hash].goes_on = true;
      spelling.add(byte);
    }
  }
  Entry& entry = entries_[spelling.hash];
  entry.has_spaces = entry.has_spaces || phrase.find(' ') != std::string_view::npos;
  return entry;
}

void Lexicon::add_word(std::string_view phrase, WordClass word_class) {
  if (word_class == kStreetEnding) {
    street_endings_.emplace_back(FoldedText(phrase).lower());
  } else {
    entry_of(phrase).classes |= word_class;
  }
}

void Lexicon::add_label(std::string_view phrase, TypeId type, Reach reach) {
  Entry& entry = entry_of(phrase);
  if (entry.label == TypeId::none || reach < entry.reach) {
    entry.label = type;
    entry.reach = reach;
  }
}

bool Lexicon::has_street_ending(std::string_view word) const {
  constexpr std::size_t kShortestName = 3;
  return std::ranges::any_of(street_endings_, [&](const std::string& ending) {
    return word.back() == ending.back() && word.size() >= kShortestName + ending.size() &&
           word.ends_with(ending);
  });
}

void Lexicon::annotate(Tokens& tokens, std::size_t first) const {
  constexpr std::size_t kMostTokens = 16;
  Token& token = tokens.edit(first);
  bool is_parted = false;
  Spelling spelling;
  for (std::size_t i = first; i < first + kMostTokens && tokens[i].kind <= Kind::mark; ++i) {
    if (i > first && (tokens[i].gap == Gap::wide || tokens[i].gap == Gap::paragraph)) break;
    if (is_passed_over(tokens[i])) continue;
    spelling.add(tokens.lower(i));
    const Entry* found = entries_.find(spelling.hash);
    if (found == nullptr) break;
    const Entry& entry = *found;
    // "Kunden Nummer" is one word, but "to go" is not Togo.
    constexpr std::size_t kShortestParted = 8;
    is_parted = is_parted || (i > first && tokens[i].gap != Gap::none && tokens[i - 1].is_word());
    if (is_parted && !entry.has_spaces && spelling.size < kShortestParted) continue;
    const auto length = static_cast<std::uint8_t>(i + 1 - first);
    if (i == first) token.classes = entry.classes;
    if (i > first && entry.classes != 0) {
      token.phrase_classes = entry.classes;
      token.phrase_length = length;
    }
    if (entry.label != TypeId::none) {
      token.label = entry.label;
      token.reach = entry.reach;
      token.label_length = length;
    }
    if (!entry.goes_on) break;
  }
}

void Lexicon::annotate(Tokens& tokens) const {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].is_word()) continue;
    annotate(tokens, i);
    // Hungarian's "u." is a street, but the one in "28 U.S.C." is not.
    if (tokens[i].size() == 1 &&
        !(tokens[i].is_lower() && tokens[i].gap == Gap::space && tokens[i + 1].mark == '.'))
      tokens.edit(i).classes &= ~kStreetAfter;
    // Such a word is a street only beside its number.
    const bool is_numbered = tokens[i - 1].is_number() || tokens[i + 1].is_number() ||
                             (tokens[i + 1].mark == '.' && tokens[i + 2].is_number());
    if (is_numbered && tokens[i].classes == 0 && has_street_ending(tokens.lower(i))) {
      tokens.edit(i).classes = kStreetEnding;
    }
  }
}

}  // namespace hushpage::pii
