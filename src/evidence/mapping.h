#pragma once

#include <vector>

#include "image/text_layer.h"

namespace hushpage::evidence {

/// For each glyph, whether it may not be the character that its font says: it has none, or its ink
/// has another shape, or that holds for much of its font.
std::vector<bool> doubt_mapping(const std::vector<Glyph>& glyphs);

/// A control character, a private one or U+FFFD.
bool is_meaningless(char32_t character);

/// Moves a glyph's boxes so that its origin is (0, 0) and its baseline is level.
Affine to_baseline(const Glyph& glyph);

}  // namespace hushpage::evidence
