#pragma once

// The one place where claims are weighed against each other.

#include <span>
#include <vector>

#include "pii/claim.h"
#include "pii/policy.h"

namespace hushpage::pii {

/// What a mask writes.
inline constexpr char kMaskCharacter = 'X';

/// Whether a text is what a mask leaves of a value, such as "XXX-XX-4399".
bool is_masked(std::string_view text);

/// The claims that no objection overrules. An objection overrules the claims within it that do not
/// outrank it. The ranks are: the run's terms, the policy's own, what is sure, and the rest.
std::vector<Claim> standing_claims(std::span<const Claim> claims);

/// The values to remove, in order, without overlaps, and each within one field. Standing claims
/// that overlap are joined, so that nothing is lost; the longest names the type.
std::vector<Claim> decide(const Tokens& tokens, const Policy& policy,
                          std::span<const Claim> claims);

}  // namespace hushpage::pii
