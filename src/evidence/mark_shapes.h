#pragma once

// Marks that are no writing, by their shapes. Lengths are in pixels.

#include <vector>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage::evidence {

/// The outline of a field or a check box, or what is left of one without its long rules.
bool is_made_of_rules(const GreyImage& writing, const Box& mark);

/// A punched hole, a clip's shadow or an older black box, of at least that size.
bool is_solid(const GreyImage& writing, const Box& mark, double size);

/// Rows of tall bars of one height: ordinary bar codes.
std::vector<Box> striped_areas(const std::vector<Box>& marks, double letter);

/// Rows of thin bars at even steps, which differ in height.
std::vector<Box> postal_codes_among(const std::vector<Box>& marks);

}  // namespace hushpage::evidence
