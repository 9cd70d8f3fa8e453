#include "pdf/write/fonts.h"

#include <iomanip>

#include "base/fail.h"
#include "pdf/write/outline_font.h"
#include "pdf/write/syntax.h"
#include "text/unicode.h"

namespace hushpage::pdf {
namespace {

// Past ASCII, a blank glyph's code spells no value by chance.
constexpr std::size_t kFirstBlankCode = 128;
constexpr std::size_t kMostBlankGlyphs = 128;
constexpr std::size_t kMostPrintedGlyphs = 65'000;

std::string code_digits(std::size_t code, int digits) {
  return concat(std::hex, std::setfill('0'), std::setw(digits), code);
}

std::string to_unicode(std::span<const std::string> texts, std::size_t first_code, int digits) {
  constexpr std::size_t kMostInSection = 100;
  std::string map = concat(
      "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
      "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
      "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
      "1 begincodespacerange <",
      code_digits(0, digits), "> <", std::string(digits, 'f'), "> endcodespacerange\n");
  for (std::size_t first = 0; first < texts.size(); first += kMostInSection) {
    const std::size_t end = std::min(first + kMostInSection, texts.size());
    map += concat(end - first, " beginbfchar\n");
    for (std::size_t i = first; i < end; ++i)
      map += concat('<', code_digits(first_code + i, digits), "> <", utf16_digits(texts[i]), ">\n");
    map += "endbfchar\n";
  }
  return map + "endcmap CMapName currentdict /CMap defineresource pop end end\n";
}

// The source's own name for a font is not copied, since it could say anything.
std::string style_of(const GlyphOutline& outline) {
  const std::string weight = outline.is_bold ? "-Bold" : outline.is_italic ? "-" : "-Regular";
  return (outline.is_fixed_pitch ? "Mono" : "Text") + weight + (outline.is_italic ? "Italic" : "");
}

// Six capitals, which mark a font as a subset.
std::string subset_tag(int object) {
  std::string tag;
  for (; tag.size() < 6; object /= 26) tag += static_cast<char>('A' + object % 26);
  return tag + '+';
}

}  // namespace

Fonts::Font& Fonts::font_with_room(const std::string& style, std::size_t most_glyphs) {
  Font*& font = latest_[style];
  if (font == nullptr || font->texts.size() == most_glyphs)
    font = &fonts_.emplace_back(Font{file_.reserve(), style, {}, {charstring_of({})}});
  return *font;
}

Fonts::Code Fonts::blank(char32_t character) {
  const std::string text = to_utf8({&character, 1});
  Code& code = codes_[{"", text, ""}];
  if (code.font != 0) return code;
  Font& font = font_with_room("", kMostBlankGlyphs);
  code = {font.object, code_digits(kFirstBlankCode + font.texts.size(), 2)};
  font.texts.push_back(text);
  return code;
}

Fonts::Code Fonts::printed(const GlyphOutline& outline, const std::string& text) {
  std::string charstring = charstring_of(outline);
  Code& code = codes_[{style_of(outline), text, charstring}];
  if (code.font != 0) return code;
  Font& font = font_with_room(style_of(outline), kMostPrintedGlyphs);
  code = {font.object, code_digits(font.charstrings.size(), 4)};
  font.texts.push_back(text);
  font.charstrings.push_back(std::move(charstring));
  font.widths += number(outline.advance * kUnitsPerEm, 0) + ' ';
  return code;
}

// A Type 3 glyph can state a box and draw nothing, so a selection shows its extent and no ink.
void Fonts::write_blank(const Font& font) {
  std::string widths;
  std::string names;
  for (std::size_t i = 0; i < font.texts.size(); ++i) {
    widths += "500 ";
    names += "/blank";
  }
  const int glyph = file_.set_stream(file_.reserve(), "", "500 0 0 -200 500 800 d1\n");
  const int map = file_.add_deflated("", to_unicode(font.texts, kFirstBlankCode, 2));
  file_.set(
      font.object,
      concat("<</Type/Font/Subtype/Type3/FontBBox[0 -200 500 800]"
             "/FontMatrix[.001 0 0 .001 0 0]/FirstChar ",
             kFirstBlankCode, "/LastChar ", kFirstBlankCode + font.texts.size() - 1, "/Widths[",
             widths, "]/CharProcs<</blank ", reference(glyph), ">>/Encoding<</Differences[",
             kFirstBlankCode, names, "]>>/ToUnicode ", reference(map), ">>"));
}

void Fonts::write_printed(const Font& font) {
  constexpr int kSymbolic = 4;
  const std::string name = subset_tag(font.object) + font.style;
  const int program =
      file_.add_deflated("/Subtype/CIDFontType0C", cff_font(name, font.charstrings));
  const int descriptor = file_.add(concat(
      "<</Type/FontDescriptor/FontName/", name, "/Flags ", kSymbolic,
      "/FontBBox[0 -200 1000 800]/ItalicAngle 0/Ascent 800/Descent -200/CapHeight 700/StemV 80"
      "/FontFile3 ",
      reference(program), ">>"));
  const int glyphs = file_.add(
      concat("<</Type/Font/Subtype/CIDFontType0/BaseFont/", name,
             "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor ",
             reference(descriptor), "/W[0[0 ", font.widths, "]]>>"));
  const int map = file_.add_deflated("", to_unicode(font.texts, 1, 4));
  file_.set(font.object, concat("<</Type/Font/Subtype/Type0/BaseFont/", name,
                                "/Encoding/Identity-H/DescendantFonts[", reference(glyphs),
                                "]/ToUnicode ", reference(map), ">>"));
}

void Fonts::finish() {
  for (const Font& font : fonts_) font.style.empty() ? write_blank(font) : write_printed(font);
}

}  // namespace hushpage::pdf
