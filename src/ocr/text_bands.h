#pragma once

#include <span>
#include <vector>

#include "base/geometry.h"

namespace hushpage::ocr {

/// A line of text, which may slope a little.
struct Band {
  double angle = 0;
  Box box;  ///< Turned by `-angle`, so that the line is level.
};

/// The lines in a map of probabilities, which shows each shrunk to its middle.
std::vector<Band> bands_in(std::span<const float> probabilities, std::size_t width);

}  // namespace hushpage::ocr
