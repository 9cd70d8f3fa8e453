#pragma once

// People's names: where they end, and the words around them that give them away.

#include <string>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

/// The end of a name that starts at `first`; 0 if none does. After a label, a name may be in lower
/// case, or written "Surname, Given".
std::size_t name_end(const Tokens& tokens, std::size_t first, bool is_labelled);

/// Names after a title, a greeting, a closing or "her son", before an e-mail address, or with a
/// middle initial.
void find_names(const Tokens& tokens, std::vector<Claim>& claims);

/// The whole of a name of which `part` was found, without its title. Empty if it is no person's,
/// as in "Parkinson's disease".
Stretch whole_name(const Tokens& tokens, Stretch part, Basis basis);

/// In lower case and sorted, without particles. An initial is a word of one letter.
std::vector<std::string> words_of_name(const Tokens& tokens, Stretch name);

bool is_initial(const Tokens& tokens, std::size_t i);

}  // namespace hushpage::pii
