#pragma once

#include <span>
#include <string>

#include "image/vector_page.h"

namespace hushpage::pdf {

inline constexpr double kUnitsPerEm = 1000;

/// A glyph's program in a CFF font. Equal programs draw the same.
std::string charstring_of(const GlyphOutline& outline);

/// A CID-keyed CFF font of these glyphs, the first being .notdef. It holds nothing else.
std::string cff_font(const std::string& name, std::span<const std::string> charstrings);

}  // namespace hushpage::pdf
