#pragma once

// Comparing a model's answers with those of the reference, or of another device.

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <vector>

#include "hushpage/document.h"
#include "tokenizer/token.h"

namespace hushpage {

inline constexpr double kLargestScoreDifference = 2e-5;

/// The largest difference between their numbers; infinite if they differ in anything else.
inline double distance(const nlohmann::ordered_json& ours, const nlohmann::ordered_json& theirs) {
  constexpr double kApart = std::numeric_limits<double>::infinity();
  if (ours.is_number() && theirs.is_number())
    return std::abs(ours.get<double>() - theirs.get<double>());
  if (!theirs.is_structured() || ours.type() != theirs.type() || ours.size() != theirs.size())
    return ours == theirs ? 0 : kApart;
  double largest = 0;
  for (auto our = ours.begin(), their = theirs.begin(); our != ours.end(); ++our, ++their) {
    if (ours.is_object() && our.key() != their.key()) return kApart;
    largest = std::max(largest, distance(*our, *their));
  }
  return largest;
}

inline std::size_t agreed_tokens(const std::vector<TokenId>& ours,
                                 const std::vector<TokenId>& theirs) {
  return static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
}

/// Why a reader stopped, as JSON says it.
inline const char* stop_name(PageStatus status) {
  if (status == PageStatus::token_limit) return "token_limit";
  return status == PageStatus::loop ? "loop" : status == PageStatus::failed ? "failed" : "end";
}

}  // namespace hushpage
