#pragma once

#include <string>

#include "image/paint.h"

namespace hushpage::evidence {

/// Writes one line, as large as fits in the middle of a rectangle. ASCII has Leptonica's own font,
/// and so needs nothing of the system. For other text, see `set_world_type`.
void write_label(Image& image, const std::string& text, const Quad& place, Colour colour);
/// As a multiple of its height.
double label_width(const std::string& text);
bool can_write(const std::string& text);

}  // namespace hushpage::evidence
