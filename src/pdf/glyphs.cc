#include "pdf/glyphs.h"

#include <re2/re2.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <map>
#include <span>
#include <utility>

#include "base/limits.h"
#include "text/bidi.h"
#include "text/unicode.h"

namespace hushpage::pdf {
namespace {

// PDFium puts an /ActualText in place of what is drawn. A short one spells a ligature; a long one
// may say anything.
void drop_long_actual_text(const PdfiumLock& pdfium, void* object) {
  constexpr unsigned long kLigatureBytes = 2UL * (4 + 1);  // UTF-16, with its end.
  for (int i = pdfium->FPDFPageObj_CountMarks(object); i-- > 0;) {
    void* mark = pdfium->FPDFPageObj_GetMark(object, i);
    unsigned long bytes = 0;
    pdfium->FPDFPageObjMark_GetParamStringValue(mark, "ActualText", nullptr, 0, &bytes);
    if (bytes > kLigatureBytes) pdfium->FPDFPageObjMark_RemoveParam(object, mark, "ActualText");
  }
}

// TeX's bold fonts are CMBX10, SFBX1000 and so on.
bool is_named_bold(const std::string& name) {
  static const RE2 bold("(?i:bold|black|heavy|demi)|-Medi(?:Ital)?$|BX(?:TI|SL)?[0-9]");
  return RE2::PartialMatch(name, bold);
}

Typeface typeface_of(const std::string& name, int flags) {
  constexpr int kItalicFlag = 64;
  static const RE2 italic("(?i:italic|oblique)|[a-z-]It(?:al)?$|(?:CM|SF)(?:BX)?(?:TI|SL)[0-9]");
  // The flag for a fixed pitch is set on many other fonts.
  static const RE2 fixed(
      "(?i:courier|consolas|menlo|monaco|typewriter|console)|Mono(?:[^t]|$)|MonL|"
      "(?:CM|SF)TT[0-9]");
  static const RE2 mathematical(
      "(?i:math)|CM(?:MI|SY|EX)B?[0-9]|MS[AB]M|MTMI|MTSY|(?:tx|px)(?:mi|sy|ex)");
  return {.is_italic = (flags & kItalicFlag) != 0 || RE2::PartialMatch(name, italic),
          .is_fixed_pitch = RE2::PartialMatch(name, fixed),
          .is_mathematical = RE2::PartialMatch(name, mathematical)};
}

// The letters of a ligature share its box. If an /ActualText spells it, they share only its origin,
// and for right-to-left letters their parts of the box would tell the wrong order.
bool is_same_glyph(const Glyph& first, const Glyph& next, char32_t letter) {
  return first.ink == next.ink || (first.origin == next.origin && is_right_to_left(first.text[0]) &&
                                   is_right_to_left(letter));
}

class GlyphReader {
 public:
  GlyphReader(const PdfiumLock& pdfium, void* page, const PageObjects& objects,
              const PageTags& tags)
      : pdfium_(pdfium),
        text_(pdfium->FPDFText_LoadPage(page), pdfium->FPDFText_ClosePage),
        to_display_(objects.to_display),
        drawings_(objects.drawings),
        tags_(tags) {
    for (const TextObject& text : objects.texts) objects_[text.object] = text;
  }

  void read(const Box& page, PageText& result) {
    const int count = text_ ? pdfium_->FPDFText_CountChars(text_.get()) : 0;
    if (count > limits::kPageCharacters)
      fail(ErrorCode::input, "it has more than the limit of ", limits::kPageCharacters,
           " characters");
    bool follows_space = false;
    for (int i = 0; i < count; ++i) {
      char32_t code = pdfium_->FPDFText_GetUnicode(text_.get(), i);
      if (U16_IS_LEAD(code) && i + 1 < count &&
          U16_IS_TRAIL(pdfium_->FPDFText_GetUnicode(text_.get(), i + 1)))
        code = U16_GET_SUPPLEMENTARY(code, pdfium_->FPDFText_GetUnicode(text_.get(), ++i));
      void* owner = pdfium_->FPDFText_GetTextObject(text_.get(), i);
      const bool is_unmapped = pdfium_->FPDFText_HasUnicodeMapError(text_.get(), i) == 1;
      if (owner == nullptr || (!is_unmapped && u_isUWhiteSpace(static_cast<UChar32>(code)) != 0)) {
        follows_space = true;
        continue;
      }
      if (pdfium_->FPDFText_IsHyphen(text_.get(), i) == 1) code = U'-';
      Glyph glyph = glyph_at(i, owner);
      if (!is_embedded_ && code > 0xFF && !is_unmapped) note_missing_font(code, glyph);
      if (!(glyph.size > 0) || !std::isfinite(glyph.cell.area()) ||
          !page.contains(glyph.ink.centre()))
        continue;
      if (glyph.ink.area() < 1e-4 * glyph.size * glyph.size &&
          u_charType(static_cast<UChar32>(code)) != U_FORMAT_CHAR) {
        follows_space = true;
      } else if (!result.glyphs.empty() && result.owners.back() == owner &&
                 is_same_glyph(result.glyphs.back(), glyph, code)) {
        result.glyphs.back().ink = result.glyphs.back().ink.joined(glyph.ink);
        result.glyphs.back().cell = result.glyphs.back().cell.joined(glyph.cell);
        result.glyphs.back().text +=
            std::exchange(follows_space, false) ? std::u32string{U' ', code} : std::u32string{code};
      } else {
        glyph.text = code;
        glyph.is_unmapped = is_unmapped;
        glyph.follows_space = std::exchange(follows_space, false);
        result.glyphs.push_back(std::move(glyph));
        result.owners.push_back(owner);
      }
    }
  }

 private:
  // Drawing cannot tell whether such a glyph is hidden, so whatever is painted over it counts.
  void note_missing_font(char32_t code, Glyph& glyph) const {
    if (u_isgraph(static_cast<UChar32>(code)) == 0 ||
        pdfium_->FPDFFont_GetGlyphPath(pdfium_->FPDFTextObj_GetFont(owner_), code, 1) != nullptr)
      return;
    glyph.ink = glyph.cell;
    const auto object = objects_.find(owner_);
    glyph.lacks_font =
        object != objects_.end() &&
        std::ranges::none_of(std::span(drawings_).subspan(object->second.drawings_before),
                             [&](const Drawing& drawing) {
                               return drawing.kind != Drawing::Kind::frame &&
                                      drawing.box.shared_area(glyph.ink) > glyph.ink.area() / 2;
                             });
  }

  Glyph glyph_at(int index, void* owner) {
    if (owner != std::exchange(owner_, owner)) style_ = style_at(index, owner);
    Glyph glyph = style_;
    Box ink;
    pdfium_->FPDFText_GetCharBox(text_.get(), index, &ink.left, &ink.right, &ink.bottom, &ink.top);
    std::array<float, 4> cell{};
    pdfium_->FPDFText_GetLooseCharBox(text_.get(), index, cell.data());
    pdfium_->FPDFText_GetCharOrigin(text_.get(), index, &glyph.origin.x, &glyph.origin.y);
    glyph.origin = to_display_(glyph.origin);
    glyph.ink = to_display_.bounds(ink);
    glyph.cell = to_display_.bounds({cell[0], cell[1], cell[2], cell[3]});
    // A Type 3 font's units are its own affair. A font with tall signs has only a tall cell.
    const auto [advance, extent] = std::minmax({glyph.cell.width(), glyph.cell.height()});
    if (glyph.size < extent / 5 && glyph.size < advance / 2) glyph.size = extent;
    return glyph;
  }

  // What all the glyphs of an object share.
  Glyph style_at(int index, void* owner) {
    std::array<float, 6> m{};
    pdfium_->FPDFText_GetMatrix(text_.get(), index, m.data());
    const double size = pdfium_->FPDFText_GetFontSize(text_.get(), index);
    const Affine em = Affine::scale(size, size).then({m[0], m[1], m[2], m[3]}).then(to_display_);
    Glyph style;
    style.angle = std::round(angle_of(em(corners_of({0, 0, 1, 1}))) * 10) / 10;
    style.size = std::abs(em.a * em.d - em.b * em.c) / std::hypot(em.a, em.b);
    const int mode = pdfium_->FPDFTextObj_GetTextRenderMode(owner);
    if (mode == FPDF_TEXTRENDERMODE_INVISIBLE || mode == FPDF_TEXTRENDERMODE_CLIP)
      style.visibility = Visibility::unpainted;
    void* font = pdfium_->FPDFTextObj_GetFont(owner);
    is_embedded_ = pdfium_->FPDFFont_GetIsEmbedded(font) != 0;
    const auto [known, is_new] = fonts_.try_emplace(font);
    if (is_new) known->second = font_at(index);
    style.face = known->second.face;
    style.is_bold = known->second.is_bold || mode == FPDF_TEXTRENDERMODE_FILL_STROKE;
    std::array<unsigned, 4> rgba{};
    pdfium_->FPDFPageObj_GetFillColor(owner, rgba.data(), &rgba[1], &rgba[2], &rgba[3]);
    style.face.colour = rgba[0] << 16 | rgba[1] << 8 | rgba[2];
    const auto object = objects_.find(owner);
    const auto tag =
        tags_.by_content_id.find(object == objects_.end() ? kNoIndex : object->second.content_id);
    if (tag != tags_.by_content_id.end()) style.tag = tag->second;
    return style;
  }

  struct Font {
    Typeface face;
    bool is_bold = false;
  };

  // A weight is PDFium's guess from the width of the stems, which many producers state wrongly.
  Font font_at(int index) const {
    static const RE2 plain("(?i:regular|light|-book|-roman|-italic)|CM");
    std::array<char, 256> bytes{};
    int flags = 0;
    pdfium_->FPDFText_GetFontInfo(text_.get(), index, bytes.data(), bytes.size(), &flags);
    const std::string name = valid_utf8(bytes.data());
    Font font{typeface_of(name, flags),
              is_named_bold(name) || (pdfium_->FPDFText_GetFontWeight(text_.get(), index) >= 600 &&
                                      !RE2::PartialMatch(name, plain))};
    font.face.font = static_cast<int>(fonts_.size());
    return font;
  }

  const PdfiumLock& pdfium_;
  Handle text_;
  Affine to_display_;
  const std::vector<Drawing>& drawings_;
  const PageTags& tags_;
  std::map<void*, TextObject> objects_;
  std::map<void*, Font> fonts_;

  // Of the last glyph.
  void* owner_ = nullptr;
  Glyph style_;
  bool is_embedded_ = true;
};

}  // namespace

PageText read_text(const PdfiumLock& pdfium, void* page, const PageObjects& objects,
                   const PageTags& tags, const Box& extent) {
  PageText text;
  for (const TextObject& each : objects.texts) drop_long_actual_text(pdfium, each.object);
  if (!objects.texts.empty()) GlyphReader(pdfium, page, objects, tags).read(extent, text);
  return text;
}

}  // namespace hushpage::pdf
