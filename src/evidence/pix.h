#pragma once

// Leptonica's images, owned.

#include <leptonica/allheaders.h>

#include <memory>
#include <vector>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage::evidence {

using PixPointer = std::shared_ptr<PIX>;

/// Takes what a Leptonica function returned. Null means that memory ran out.
PixPointer own(PIX* pix);

PixPointer pix_of(const GreyImage& image);
/// Of one or eight bits a pixel. Set bits become 0, and the others 255.
GreyImage grey_of(const PixPointer& pix);

/// One bit a pixel, set where the image is darker than `level`.
PixPointer darker_than(const GreyImage& image, int level);
/// The boxes of the connected parts of such a mask.
std::vector<Box> parts_of(const PixPointer& mask);

}  // namespace hushpage::evidence
