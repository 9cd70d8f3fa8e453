#pragma once

#include "image/image.h"

namespace hushpage::evidence {

/// As `level_paper`, with pale print, and print that only its colour sets off, made dark.
GreyImage level_with_faint_ink(const Image& image);

}  // namespace hushpage::evidence
