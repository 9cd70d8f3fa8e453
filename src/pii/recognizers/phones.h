#pragma once

#include <string>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

bool is_phone_region(const std::string& region);

/// The end of the digit groups that start at `first`, with any extension, if they have as many
/// digits as a phone number may; otherwise 0.
std::size_t phone_end(const Tokens& tokens, std::size_t first);

/// Numbers with a country code, numbers written as one of `regions` writes them, and any number
/// beside a word such as "call".
void find_phones(const Tokens& tokens, const std::vector<std::string>& regions,
                 std::vector<Claim>& claims);

}  // namespace hushpage::pii
