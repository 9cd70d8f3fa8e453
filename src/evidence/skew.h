#pragma once

#include <vector>

#include "base/geometry.h"

namespace hushpage::evidence {

/// The direction of the lines that marks form, in degrees, which is near 90 for a page on its
/// side. It cannot tell up from down.
double line_angle(const std::vector<Box>& marks, double letter);

}  // namespace hushpage::evidence
