#pragma once

#include "pii/tokens.h"

namespace hushpage::pii {

/// The end of a date that starts at token `first`, in digits or with its month's name, in any order
/// and calendar; 0 if there is none. A year alone is no date.
std::size_t date_end(const Tokens& tokens, std::size_t first);

}  // namespace hushpage::pii
