#pragma once

#include <vector>

#include "base/geometry.h"

namespace hushpage::evidence {

/// Marks that may be a line of print in another direction than the page's.
struct TurnedLine {
  Box box;
  std::vector<Box> marks;
  double angle = 0;  ///< Or its opposite.
};

TurnedLine line_within(const Box& box, const std::vector<Box>& marks, double angle);

/// A dozen at most, the longest first. `letter` is in pixels.
std::vector<TurnedLine> turned_lines(const std::vector<Box>& marks, double letter);

}  // namespace hushpage::evidence
