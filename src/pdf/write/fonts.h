#pragma once

#include <deque>
#include <map>

#include "image/vector_page.h"
#include "pdf/write/object_file.h"

namespace hushpage::pdf {

/// A new file's fonts. Glyphs are numbered as they are first used, so a font tells nothing of the
/// text that is not in the file.
class Fonts {
 public:
  /// A blank glyph's advance, in ems.
  static constexpr double kBlankWidth = 0.5;

  struct Code {
    int font = 0;        ///< Its object.
    std::string digits;  ///< Hexadecimal.
  };

  explicit Fonts(ObjectFile& file) : file_(file) {}

  /// A glyph that draws nothing.
  Code blank(char32_t character);
  Code printed(const GlyphOutline& outline, const std::string& text);
  void finish();

 private:
  struct Font {
    int object = 0;
    std::string style;  // Empty for a font of blank glyphs.
    std::vector<std::string> texts, charstrings;
    std::string widths;
  };

  Font& font_with_room(const std::string& style, std::size_t most_glyphs);
  void write_blank(const Font& font);
  void write_printed(const Font& font);

  ObjectFile& file_;
  std::deque<Font> fonts_;
  std::map<std::string, Font*> latest_;               // By style.
  std::map<std::array<std::string, 3>, Code> codes_;  // By style, text and charstring.
};

}  // namespace hushpage::pdf
