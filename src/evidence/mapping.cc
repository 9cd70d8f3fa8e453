#include "evidence/mapping.h"

#include <unicode/uchar.h>

#include <map>
#include <string_view>

namespace hushpage::evidence {
namespace {

// In ems, from the baseline up.
struct Shape {
  double width, top, bottom;
};

Shape shape_of(const Glyph& glyph) {
  const Box ink = to_baseline(glyph).bounds(glyph.ink);
  return {ink.width() / glyph.size, -ink.top / glyph.size, -ink.bottom / glyph.size};
}

bool is_one_of(char32_t character, std::u32string_view characters) {
  return characters.find(character) != std::u32string_view::npos;
}

// No typeface draws these marks so. Fonts without a map give their codes to ligatures first.
bool is_impossible(char32_t character, Shape shape) {
  if (is_one_of(character, U"!.,:;'|") && shape.width > 0.45) return true;
  if (is_one_of(character, U"\"'`^") && shape.bottom < 0.15) return true;
  return is_one_of(character, U".,-_") && shape.top - shape.bottom > 0.5;
}

// Small capitals or a script face can explain one of these, so only their share counts.
bool is_unusual(char32_t character, Shape shape) {
  const bool rises = shape.top > 0.6;
  const bool descends = shape.bottom < -0.1;
  if (is_one_of(character, U"acemnorsuvwx")) return rises || descends;
  if (is_one_of(character, U"gpqy")) return !descends;
  if (is_one_of(character, U"bdhkl")) return !rises || descends;
  if (is_one_of(character, U"ABCDEFGHIKLMNOPRSTUVWXYZ#$%&"))
    return shape.top < 0.55 || shape.bottom < -0.17;
  // Fonts older than Unicode put other scripts in the upper half of Latin-1.
  return character >= 0xA1 && character <= 0xFF;
}

}  // namespace

bool is_meaningless(char32_t character) {
  const auto type = static_cast<UCharCategory>(u_charType(static_cast<UChar32>(character)));
  return character == U'\uFFFD' || type == U_CONTROL_CHAR || type == U_PRIVATE_USE_CHAR ||
         type == U_UNASSIGNED || type == U_SURROGATE;
}

Affine to_baseline(const Glyph& glyph) {
  const Affine shift = Affine::shift(-glyph.origin.x, -glyph.origin.y);
  return glyph.angle == 0 ? shift : shift.then(Affine::turn(-glyph.angle));
}

std::vector<bool> doubt_mapping(const std::vector<Glyph>& glyphs) {
  struct Tally {
    std::size_t all = 0, odd = 0;
  };
  std::map<int, Tally> fonts;
  std::vector<bool> doubts;
  for (const Glyph& glyph : glyphs) {
    // The box of a slanted glyph says little of its shape.
    const bool has_shape = glyph.text.size() == 1 && std::fmod(glyph.angle, 90) == 0;
    const Shape shape = shape_of(glyph);
    const char32_t first = glyph.text.front();
    // Without a map PDFium gives the glyph's code, which is often right for ASCII.
    doubts.push_back((glyph.is_unmapped && first > 0x7E) ||
                     std::ranges::any_of(glyph.text, is_meaningless) ||
                     (has_shape && is_impossible(first, shape)));
    Tally& tally = fonts[glyph.face.font];
    ++tally.all;
    if (doubts.back() || glyph.is_unmapped || (has_shape && is_unusual(first, shape))) ++tally.odd;
  }
  for (std::size_t i = 0; i < glyphs.size(); ++i) {
    const Tally& tally = fonts[glyphs[i].face.font];
    if (tally.odd >= 2 && 10 * tally.odd > 3 * tally.all) doubts[i] = true;
  }
  return doubts;
}

}  // namespace hushpage::evidence
