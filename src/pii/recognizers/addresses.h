#pragma once

#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

/// Adds whole postal addresses. The claims so far count as evidence: a part of an address grows to
/// the whole, and a place's name makes one likelier.
void find_addresses(const Tokens& tokens, std::vector<Claim>& claims);

}  // namespace hushpage::pii
