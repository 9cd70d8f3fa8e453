#pragma once

#include <string>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

/// One mention of a person, in the form in which mentions are compared.
struct PersonName {
  /// In lower case, given names first, without particles. An initial is a word of one letter.
  std::vector<std::string> words;
  /// It has a given name and a surname, so it is short for nobody else's.
  bool is_full = false;
  /// kMaleTitle or kFemaleTitle, if such a title stands before it.
  WordClasses title = 0;

  /// Its words, with spaces between them.
  std::string spelling() const;
};

/// Whether each word of `form` is a different word of `name`, or its initial.
bool is_part_of(const std::vector<std::string>& form, std::vector<std::string> name);

PersonName read_name(const Tokens& tokens, Stretch name);

inline bool is_initial(const Tokens& tokens, std::size_t i) {
  const Token& token = tokens[i];
  return token.letters == Letters::upper && token.size() <= 2 &&
         code_point_at(tokens.lower(i), 0).end == token.size() && !tokens.continues_chunk(i) &&
         !tokens.continues_chunk(i + 1);
}

}  // namespace hushpage::pii
