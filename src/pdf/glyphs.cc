#include "pdf/glyphs.h"

#include <re2/re2.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

#include <map>
#include <utility>

#include "base/limits.h"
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

void collect(const PdfiumLock& pdfium, void* object, std::vector<void*>& objects) {
  const int type = pdfium->FPDFPageObj_GetType(object);
  if (type == FPDF_PAGEOBJ_TEXT) {
    drop_long_actual_text(pdfium, object);
    objects.push_back(object);
  } else if (type == FPDF_PAGEOBJ_FORM) {  // PDFium limits their depth.
    for (int i = 0, count = pdfium->FPDFFormObj_CountObjects(object); i < count; ++i)
      collect(pdfium, pdfium->FPDFFormObj_GetObject(object, i), objects);
  }
}

// The one that drawing uses: /CropBox, /Rotate and all.
Affine display_transform(const PdfiumLock& pdfium, void* page, double width, double height) {
  const auto at = [&](int x, int y) {
    Point point;
    pdfium->FPDF_DeviceToPage(page, 0, 0, 1, 1, 0, x, y, &point.x, &point.y);
    return point;
  };
  const Point origin = at(0, 0);
  const Point right = at(1, 0);
  const Point down = at(0, 1);
  return Affine{right.x - origin.x, right.y - origin.y, down.x - origin.x,
                down.y - origin.y,  origin.x,           origin.y}
      .inverse()
      .then(Affine::scale(width, height));
}

// TeX's bold fonts are CMBX10, SFBX1000 and so on.
bool is_named_bold(const char* name) {
  static const RE2 bold("(?i:bold|black|heavy|demi)|-Medi(?:Ital)?$|BX(?:TI|SL)?[0-9]");
  return RE2::PartialMatch(valid_utf8(name), bold);
}

class GlyphReader {
 public:
  GlyphReader(const PdfiumLock& pdfium, void* page, const Affine& to_display)
      : pdfium_(pdfium),
        text_(pdfium->FPDFText_LoadPage(page), pdfium->FPDFText_ClosePage),
        to_display_(to_display) {}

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
      if (!(glyph.size > 0) || !std::isfinite(glyph.cell.area()) ||
          !page.contains(glyph.ink.centre()))
        continue;
      if (glyph.ink.area() < 1e-4 * glyph.size * glyph.size &&
          u_charType(static_cast<UChar32>(code)) != U_FORMAT_CHAR) {
        follows_space = true;
      } else if (!result.glyphs.empty() && result.owners.back() == owner &&
                 result.glyphs.back().ink == glyph.ink) {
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
    // A Type 3 font's units are its own affair.
    const double extent = std::max(glyph.cell.width(), glyph.cell.height());
    if (glyph.size < extent / 5) glyph.size = extent;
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
    std::array<char, 256> name{};
    pdfium_->FPDFText_GetFontInfo(text_.get(), index, name.data(), name.size(), nullptr);
    const auto [font, is_new] = fonts_.try_emplace(pdfium_->FPDFTextObj_GetFont(owner),
                                                   static_cast<int>(fonts_.size()), false);
    if (is_new) {
      font->second.second =
          pdfium_->FPDFText_GetFontWeight(text_.get(), index) >= 540 || is_named_bold(name.data());
    }
    std::tie(style.font, style.is_bold) = font->second;
    return style;
  }

  const PdfiumLock& pdfium_;
  Handle text_;
  Affine to_display_;
  std::map<void*, std::pair<int, bool>> fonts_;  // A number, and whether it is bold.
  void* owner_ = nullptr;
  Glyph style_;
};

}  // namespace

PageText read_text(const PdfiumLock& pdfium, void* page, double width, double height) {
  PageText text;
  for (int i = 0, count = pdfium->FPDFPage_CountObjects(page); i < count; ++i)
    collect(pdfium, pdfium->FPDFPage_GetObject(page, i), text.objects);
  if (!text.objects.empty())
    GlyphReader(pdfium, page, display_transform(pdfium, page, width, height))
        .read({0, 0, width, height}, text);
  return text;
}

}  // namespace hushpage::pdf
