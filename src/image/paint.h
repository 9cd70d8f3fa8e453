#pragma once

#include <array>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage {

using Colour = std::array<std::uint8_t, 3>;

/// Of a row, the pixels that a convex quad touches: the first, and one past the last.
std::pair<std::size_t, std::size_t> touched_in_row(const Quad& quad, std::size_t row,
                                                   std::size_t width);

/// Paints every pixel that a convex quad touches. An `opacity` of 1 leaves nothing of them.
void fill(Image& image, const Quad& quad, Colour colour, double opacity = 1);
void draw_line(Image& image, Point from, Point to, double width, Colour colour, double opacity = 1);
void draw_outline(Image& image, const Box& box, double width, Colour colour);

}  // namespace hushpage
