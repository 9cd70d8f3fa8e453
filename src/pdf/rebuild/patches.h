#pragma once

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage::pdf {

/// Boxes of pixels, none touching another, that hold every place where two drawings differ.
std::vector<Box> patches_for(const Image& wanted, const Image& drawn);

}  // namespace hushpage::pdf
