#pragma once

#include "image/image.h"

namespace hushpage::evidence {

/// Makes grey and dotted bands white, and leaves the darker print on them. The page is level, and
/// `letter` is in pixels.
void clear_shading(GreyImage& levelled, double letter);

}  // namespace hushpage::evidence
