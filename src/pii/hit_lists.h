#pragma once

// Settling the claims that rules and detectors make on one text.

#include <vector>

#include "pii/policy.h"

namespace hushpage::pii {

/// What a mask writes.
inline constexpr char kMaskCharacter = 'X';

/// By start, the longer first.
void sort_hits(std::vector<Claim>& claims);

/// `sorted` must be in order, without overlaps.
bool lies_within(const Claim& claim, const std::vector<Claim>& sorted);

/// Cuts claims at the ends of cells and at placeholders.
std::vector<Claim> split_at_cells(const Tokens& tokens, const std::vector<Claim>& claims);

/// What an earlier mask left is no value, and must not grow over its neighbours.
void drop_masked(const Tokens& tokens, std::vector<Claim>& claims);

/// An invoice's number is no phone number, and a cited case no person.
void drop_guesses_within(TypeId type, std::vector<Claim>& claims);

/// Drops what the policy keeps, and joins claims that overlap: nothing that one of them covered is
/// lost, and the longest, then the most trusted, names the type. The result is in order.
std::vector<Claim> resolve(const Tokens& tokens, const Policy& policy, std::vector<Claim> claims);

}  // namespace hushpage::pii
