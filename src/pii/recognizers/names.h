#pragma once

// People's names: where they start and end.

#include "pii/person_name.h"

namespace hushpage::pii {

/// The end of a name that starts at `first`; 0 if none does. After a label, a name may be in lower
/// case, or written "Surname, Given".
std::size_t name_end(const Tokens& tokens, std::size_t first, bool is_labelled);

/// The end of a name in words with capitals; 0 if none starts at `first`.
std::size_t capitalised_name_end(const Tokens& tokens, std::size_t first);
/// Without capitals, only the next function word or mark tells where a name ends.
std::size_t uncased_name_end(const Tokens& tokens, std::size_t first, std::size_t most_words);
/// The end of one word of a name, such as "Smith-Jones" or "J.".
std::size_t name_word_end(const Tokens& tokens, std::size_t i);
/// Whether a token has a capital, is no initial, and is on no list of other words.
bool is_name_word(const Tokens& tokens, std::size_t i);
/// Whether "Ltd" or the like follows a name that ends before `end`.
bool is_company(const Tokens& tokens, std::size_t end);

/// The end of a name that is spelt letter by letter, as in "O K A F O R"; 0 if there is none.
std::size_t spelt_name_end(const Tokens& tokens, std::size_t first);

inline bool follows_title(const Tokens& tokens, std::size_t i) {
  return tokens[tokens[i - 1].mark == '.' ? i - 2 : i - 1].is(kTitle);
}
/// A word such as "Legal" or "Staff", which is a name only after a title.
inline bool is_role_word(const Tokens& tokens, std::size_t i) {
  return tokens[i].is(kRole) && !tokens[i].is(kOrdinary) && !follows_title(tokens, i);
}
/// The first token from `i` on that is no title.
std::size_t after_titles(const Tokens& tokens, std::size_t i);

/// Whether token `i` of a stretch parts two people, as ";" and "and" do.
bool parts_two_names(const Tokens& tokens, std::size_t i, Stretch names);

/// The whole of a name of which `claim` has found `part`, without its title. Empty if it is only a
/// title.
Stretch whole_name(const Tokens& tokens, Stretch part, const Claim& claim);

/// The "CR" of "Callum Reddy (CR)"; empty if there is none.
Stretch initials_after(const Tokens& tokens, Stretch name);
/// Whether a stretch has the form of those.
bool are_initials_in_brackets(const Tokens& tokens, Stretch word);

}  // namespace hushpage::pii
