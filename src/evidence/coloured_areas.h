#pragma once

#include <vector>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage::evidence {

/// Large areas of several hues, which a page's grey tones may not show. Lengths are in pixels.
std::vector<Box> coloured_areas(const Image& image, double letter);

}  // namespace hushpage::evidence
