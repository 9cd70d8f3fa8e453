#pragma once

// Values as speech-to-text writes them.

#include "pii/tokens.h"

namespace hushpage::pii {

/// The end of a run such as "four one five, double five 0" or "K four four seven", if at least
/// `fewest` of its parts are numbers in words; otherwise 0.
std::size_t spoken_number_end(const Tokens& tokens, std::size_t first, std::size_t fewest);

/// The end of "wren dot halloway at example dot org"; 0 if there is none.
std::size_t spoken_email_end(const Tokens& tokens, std::size_t first);

}  // namespace hushpage::pii
