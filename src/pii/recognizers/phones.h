#pragma once

#include <string>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

bool is_phone_region(const std::string& region);

/// The end of the digit groups that start at `first`, with any extension, if they have as many
/// digits as a phone number may; otherwise 0.
std::size_t phone_end(const Tokens& tokens, std::size_t first);

/// The same for digits that a reader would take for a phone number if told to expect one: at least
/// seven, and no date, decimal or part of a longer code.
std::size_t plain_phone_end(const Tokens& tokens, std::size_t first);

}  // namespace hushpage::pii
