#pragma once

#include <span>
#include <string>
#include <vector>

#include "text/code_points.h"

namespace hushpage {

/// Items of two sequences that stand for each other: one equal item of each, or all those between
/// two such pairs.
struct Stretch {
  Range first, second;
  bool is_equal = false;
};

/// With the fewest edits. The stretches cover both sequences, in order.
std::vector<Stretch> align(std::span<const std::string> first, std::span<const std::string> second);

}  // namespace hushpage
