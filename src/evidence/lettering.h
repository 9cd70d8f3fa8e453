#pragma once

#include <string>

#include "image/paint.h"

namespace hushpage::evidence {

/// Writes ASCII text in Leptonica's own font, as large as fits in the middle of a rectangle.
void write_label(Image& image, const std::string& text, const Quad& place, Colour colour);

}  // namespace hushpage::evidence
