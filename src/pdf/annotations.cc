#include "pdf/annotations.h"

#include <span>

#include "text/unicode.h"

namespace hushpage::pdf {
namespace {

// A box for each line that it marks.
std::vector<Box> lines_of(const PdfiumLock& pdfium, void* annotation, const Box& whole,
                          const Affine& to_display) {
  std::vector<Box> lines;
  for (std::size_t i = pdfium->FPDFAnnot_CountAttachmentPoints(annotation); i-- > 0;) {
    std::array<float, 8> xy{};
    pdfium->FPDFAnnot_GetAttachmentPoints(annotation, i, xy.data());
    lines.push_back(bounds_of(
        to_display(Quad{{{xy[0], xy[1]}, {xy[2], xy[3]}, {xy[4], xy[5]}, {xy[6], xy[7]}}})));
  }
  return lines.empty() ? std::vector{whole} : lines;
}

// Empty for a link within the file.
std::string address_of(const PdfiumLock& pdfium, void* document, void* annotation) {
  void* action = pdfium->FPDFLink_GetAction(pdfium->FPDFAnnot_GetLink(annotation));
  std::string address(pdfium->FPDFAction_GetURIPath(document, action, nullptr, 0), '\0');
  pdfium->FPDFAction_GetURIPath(document, action, address.data(), address.size());
  return valid_utf8(address.substr(0, address.find('\0')));
}

// By the appearance that it shows.
bool is_checked(const PdfiumLock& pdfium, void* annotation) {
  std::array<char16_t, 128> state{};
  pdfium->FPDFAnnot_GetStringValue(annotation, "AS", state.data(), sizeof state);
  return state[0] != 0 && std::u16string_view(state.data()) != u"Off";
}

// The glyphs by the height of their middle, so that a mark looks only at those of its lines.
class GlyphsByHeight {
 public:
  explicit GlyphsByHeight(std::vector<Glyph>& glyphs) {
    for (Glyph& glyph : glyphs) sorted_.push_back(&glyph);
    std::ranges::sort(sorted_, {}, height_of);
  }

  std::vector<Glyph*> in(const Box& box) const {
    std::vector<Glyph*> found;
    std::copy_if(std::ranges::lower_bound(sorted_, box.top, {}, height_of),
                 std::ranges::upper_bound(sorted_, box.bottom, {}, height_of),
                 std::back_inserter(found), [&](const Glyph* glyph) {
                   return glyph->ink.centre().x >= box.left && glyph->ink.centre().x <= box.right;
                 });
    return found;
  }

 private:
  static double height_of(const Glyph* glyph) { return glyph->origin.y - 0.3 * glyph->size; }

  std::vector<Glyph*> sorted_;
};

// Such a line runs through the small letters, and ends where they do. A chart's grid does not.
void strike_along(const Box& rule, const GlyphsByHeight& glyphs) {
  constexpr double kReach = 8;  // In points.
  std::vector<Glyph*> crossed = glyphs.in(rule.padded(0, kReach));
  std::erase_if(crossed, [&](const Glyph* glyph) {
    const double rise = (glyph->origin.y - rule.centre().y) / glyph->size;
    return glyph->angle != 0 || rise < 0.15 || rise > 0.48 || rule.height() > glyph->size / 6 ||
           glyph->face.is_mathematical;
  });
  double covered = 0;
  for (const Glyph* glyph : crossed) covered += glyph->cell.width();
  for (Glyph* glyph : crossed) glyph->is_struck |= covered > 0.6 * rule.width();
}

}  // namespace

Annotations annotations_of(const PdfiumLock& pdfium, void* document, void* form, void* page,
                           const Affine& to_display) {
  Annotations result;
  for (int i = 0, count = pdfium->FPDFPage_GetAnnotCount(page); i < count; ++i) {
    const Handle annotation(pdfium->FPDFPage_GetAnnot(page, i), pdfium->FPDFPage_CloseAnnot);
    const int type = pdfium->FPDFAnnot_GetSubtype(annotation.get());
    result.has_typed_text |= type == FPDF_ANNOT_WIDGET || type == FPDF_ANNOT_FREETEXT;
    if ((pdfium->FPDFAnnot_GetFlags(annotation.get()) & FPDF_ANNOT_FLAG_HIDDEN) != 0) continue;
    std::array<float, 4> sides{};
    pdfium->FPDFAnnot_GetRect(annotation.get(), sides.data());
    const Box box = to_display.bounds({sides[0], sides[1], sides[2], sides[3]});
    if (!std::isfinite(box.area())) continue;
    const std::vector<Box> lines = lines_of(pdfium, annotation.get(), box, to_display);
    if (type == FPDF_ANNOT_LINK) {
      const std::string address = address_of(pdfium, document, annotation.get());
      for (const Box& line : std::span(lines).first(address.empty() ? 0 : lines.size()))
        result.links.emplace_back(line, address);
    } else if (type == FPDF_ANNOT_STRIKEOUT) {
      result.struck.insert(result.struck.end(), lines.begin(), lines.end());
    } else if (type == FPDF_ANNOT_WIDGET) {
      const int field = pdfium->FPDFAnnot_GetFormFieldType(form, annotation.get());
      if (field == FPDF_FORMFIELD_CHECKBOX || field == FPDF_FORMFIELD_RADIOBUTTON)
        result.check_boxes.push_back({box, is_checked(pdfium, annotation.get())});
    } else if (type != FPDF_ANNOT_FREETEXT && type != FPDF_ANNOT_HIGHLIGHT &&
               type != FPDF_ANNOT_UNDERLINE && type != FPDF_ANNOT_POPUP) {
      result.pictures.push_back(box);
    }
  }
  return result;
}

void mark_glyphs(const Annotations& annotations, TextLayer& layer) {
  const GlyphsByHeight glyphs(layer.glyphs);
  for (const auto& [box, address] : annotations.links) {
    if (layer.links.empty() || layer.links.back() != address) layer.links.push_back(address);
    for (Glyph* glyph : glyphs.in(box)) glyph->link = static_cast<int>(layer.links.size()) - 1;
  }
  for (const Box& box : annotations.struck) {
    for (Glyph* glyph : glyphs.in(box)) glyph->is_struck = true;
  }
  for (const Drawing& drawing : layer.drawings) {
    if (drawing.kind == Drawing::Kind::rule && drawing.box.width() > 3 * drawing.box.height())
      strike_along(drawing.box, glyphs);
  }
}

}  // namespace hushpage::pdf
