#pragma once

// PDFium gives a glyph's outline only for a character, and a font may have many glyphs for one
// character, or glyphs for none. In a probe, each code of each font has a character of its own.

#include <string>

class QPDF;

namespace hushpage::pdf {

/// The probe's characters are ideographs from here on, which PDFium neither reorders nor changes.
inline constexpr char32_t kFirstProbeCharacter = 0x4E00;

/// A PDF of one page, which has the text objects of `page` in the same order and places.
std::string probe_of(QPDF& file, int page);

}  // namespace hushpage::pdf
