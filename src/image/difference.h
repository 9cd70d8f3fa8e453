#pragma once

// Compares two drawings of a page. PDFium may draw a thing up to a pixel out of place, which blends
// each pixel with its neighbours.

#include <functional>

#include "image/image.h"

namespace hushpage {

/// How far a colour lies outside those within `reach` of a pixel.
int distance_from_neighbours(const std::uint8_t* colour, const Image& image, std::size_t x,
                             std::size_t y, std::size_t reach = 1);

/// Visits each pixel at which either of two images of one size is further than `tolerance` from
/// the other's pixels within `reach`.
void for_each_difference(const Image& first, const Image& second, int tolerance, std::size_t reach,
                         const std::function<void(std::size_t x, std::size_t y)>& visit);

}  // namespace hushpage
