#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "image/paint.h"

namespace hushpage {

/// Of two RGB pixels, in the channel in which they differ most.
inline int colour_distance(const std::uint8_t* a, const std::uint8_t* b) {
  return std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2])});
}

/// Channel by channel, of one pixel or more.
inline Colour median_colour(std::vector<const std::uint8_t*> pixels) {
  Colour colour{};
  for (std::size_t c = 0; c < colour.size(); ++c) {
    const auto middle = pixels.begin() + std::ssize(pixels) / 2;
    std::ranges::nth_element(pixels, middle, {},
                             [&](const std::uint8_t* pixel) { return pixel[c]; });
    colour[c] = (*middle)[c];
  }
  return colour;
}

}  // namespace hushpage
