#include "pdf/rebuild/printed_text.h"

#include <map>

#include "base/fail.h"
#include "pdf/rebuild/probe.h"
#include "text/unicode.h"

namespace hushpage::pdf {
namespace {

// A glyph as the probe has it.
struct Code {
  char32_t character = 0;
  Affine to_page;  // From ems.
  Box ink;
  std::vector<const Glyph*> read;  // What the page's own text has in its place.
};

std::map<void*, std::vector<Code>> codes_of(const PdfiumLock& pdfium, void* probe,
                                            const Affine& to_display) {
  const Handle text(pdfium->FPDFText_LoadPage(probe), pdfium->FPDFText_ClosePage);
  std::map<void*, std::vector<Code>> codes;
  for (int i = 0, count = text ? pdfium->FPDFText_CountChars(text.get()) : 0; i < count; ++i) {
    const char32_t character = pdfium->FPDFText_GetUnicode(text.get(), i);
    if (character < kFirstProbeCharacter) continue;
    std::array<float, 6> m{};
    pdfium->FPDFText_GetMatrix(text.get(), i, m.data());
    const double size = pdfium->FPDFText_GetFontSize(text.get(), i);
    Affine em = Affine::scale(size, size).then({m[0], m[1], m[2], m[3]});
    pdfium->FPDFText_GetCharOrigin(text.get(), i, &em.e, &em.f);
    Box ink;
    pdfium->FPDFText_GetCharBox(text.get(), i, &ink.left, &ink.right, &ink.bottom, &ink.top);
    codes[pdfium->FPDFText_GetTextObject(text.get(), i)].push_back(
        {character, em.then(to_display), to_display.bounds(ink)});
  }
  return codes;
}

// False if one of `glyphs` has no code. A mark may share its origin with a letter.
bool match(const std::vector<const Glyph*>& glyphs, std::vector<Code>& codes) {
  constexpr double kSamePlace = 0.01;
  std::multimap<double, Code*> by_place;
  for (Code& code : codes) by_place.emplace(code.to_page.e + code.to_page.f, &code);
  return std::ranges::all_of(glyphs, [&](const Glyph* glyph) {
    const auto [x, y] = glyph->origin;
    Code* best = nullptr;
    for (auto at = by_place.lower_bound(x + y - kSamePlace);
         at != by_place.end() && at->first < x + y + kSamePlace; ++at) {
      if (std::abs(at->second->to_page.e - x) > kSamePlace) continue;
      const auto spare_area = [&](const Code* code) {
        return code->ink.joined(glyph->ink).area() - code->ink.shared_area(glyph->ink);
      };
      if (best == nullptr || spare_area(at->second) < spare_area(best)) best = at->second;
    }
    if (best != nullptr) best->read.push_back(glyph);
    return best != nullptr;
  });
}

bool is_shown(const Glyph* glyph) { return glyph->visibility == Visibility::shown; }

// Of sixteen points spread over a box.
int covered_points(const Box& ink, const BarMask& bars) {
  int count = 0;
  for (const double x : {0.125, 0.375, 0.625, 0.875}) {
    for (const double y : {0.125, 0.375, 0.625, 0.875})
      count += bars.covers({ink.left + x * ink.width(), ink.top + y * ink.height()}) ? 1 : 0;
  }
  return count;
}

class TextLifter {
 public:
  TextLifter(const PdfiumLock& pdfium, const BarMask& bars, VectorPage& result)
      : pdfium_(pdfium), bars_(bars), result_(result) {}

  // False, with nothing added, if a part of it cannot be rebuilt.
  bool lift(const PageObject& object, void* twin, const std::vector<const Glyph*>& glyphs,
            std::vector<Code>& codes) {
    const int mode = pdfium_->FPDFTextObj_GetTextRenderMode(object.object);
    const bool is_thickened = mode == FPDF_TEXTRENDERMODE_FILL_STROKE;
    const std::optional<std::uint32_t> colour = opaque_fill(pdfium_, object);
    if (!colour || !(mode == FPDF_TEXTRENDERMODE_FILL || is_thickened) ||
        (is_thickened && colour != opaque_stroke(pdfium_, object)) || !match(glyphs, codes))
      return false;
    const Box clip = clip_of(pdfium_, object);
    std::vector<PrintedGlyph> printed;
    for (const Code& code : codes) {
      if (code.ink.shared_area(clip) == 0 && code.read.empty()) continue;
      if (!code.read.empty() && std::ranges::none_of(code.read, is_shown)) continue;
      const std::size_t outline = outline_of(code, object.object, twin, *glyphs[0]);
      const Path path = moved(result_.outlines[outline].path, code.to_page);
      if (path.empty() && code.read.empty()) continue;  // A space.
      if (path.empty()) return false;
      if (std::ranges::all_of(path, [&](const PathStep& step) { return bars_.covers(step.point); }))
        continue;
      if (is_cut(bounds_of(path), clip) || !is_accounted_for(code, glyphs)) return false;
      printed.push_back({outline, code.to_page, *colour, is_thickened});
      for (const Glyph* glyph : code.read) printed.back().text += to_utf8(glyph->text);
    }
    std::ranges::move(printed, std::back_inserter(result_.glyphs));
    return true;
  }

 private:
  // A bar may graze the letters of the next line.
  bool is_cut(const Box& ink, const Box& clip) const {
    constexpr int kMostGrazed = 4;
    return covered_points(ink, bars_) > kMostGrazed || ink.shared_area(clip) < 0.9 * ink.area();
  }

  // One text may stand for several glyphs, and is then read at the first.
  static bool is_accounted_for(const Code& code, const std::vector<const Glyph*>& glyphs) {
    return !code.read.empty() || std::ranges::any_of(glyphs, [&](const Glyph* glyph) {
      return is_shown(glyph) && glyph->ink.shared_area(code.ink) > 0;
    });
  }

  std::size_t outline_of(const Code& code, void* object, void* twin, const Glyph& style) {
    void* font = pdfium_->FPDFTextObj_GetFont(object);
    void* probe_font = pdfium_->FPDFTextObj_GetFont(twin);
    const auto [entry, is_new] =
        known_.try_emplace({font, code.character}, result_.outlines.size());
    if (!is_new) return entry->second;
    // PDFium needs the true character for the stand-in of a missing font, and for the code 0.
    void* glyph = pdfium_->FPDFFont_GetGlyphPath(probe_font, code.character, 1);
    if ((glyph == nullptr || pdfium_->FPDFFont_GetIsEmbedded(font) == 0) && code.read.size() == 1 &&
        code.read[0]->text.size() == 1 && !code.read[0]->is_unmapped)
      glyph = pdfium_->FPDFFont_GetGlyphPath(font, code.read[0]->text[0], 1);
    float advance = 0;
    pdfium_->FPDFFont_GetGlyphWidth(probe_font, code.character, 1, &advance);
    const auto segment = [&](int i) {
      return pdfium_->FPDFGlyphPath_GetGlyphPathSegment(glyph, i);
    };
    result_.outlines.push_back(
        {path_of(pdfium_, pdfium_->FPDFGlyphPath_CountGlyphSegments(glyph), segment), advance,
         style.is_bold, style.face.is_italic, style.face.is_fixed_pitch});
    return entry->second;
  }

  const PdfiumLock& pdfium_;
  const BarMask& bars_;
  VectorPage& result_;
  std::map<std::pair<void*, char32_t>, std::size_t> known_;
};

}  // namespace

void lift_text(const PdfiumLock& pdfium, const PageObjects& objects, const PageText& text,
               void* probe, const BarMask& bars, VectorPage& result) {
  std::map<void*, std::vector<const Glyph*>> glyphs_of;
  for (std::size_t i = 0; i < text.glyphs.size(); ++i)
    glyphs_of[text.owners[i]].push_back(&text.glyphs[i]);
  std::map<void*, std::vector<Code>> codes = codes_of(pdfium, probe, objects.to_display);
  const std::vector<TextObject> twins = objects_of(pdfium, probe, 1, 1).texts;
  TextLifter lifter(pdfium, bars, result);
  std::ptrdiff_t lifted = 0;
  std::ptrdiff_t pictured = 0;
  for (std::size_t i = 0; i < objects.texts.size(); ++i) {
    const TextObject& object = objects.texts[i];
    const std::vector<const Glyph*>& glyphs = glyphs_of[object.object];
    const std::ptrdiff_t shown = std::ranges::count_if(glyphs, is_shown);
    // What was typed into a form comes last, and is not in the probe.
    const bool is_lifted = shown > 0 && i < twins.size() &&
                           lifter.lift(object, twins[i].object, glyphs, codes[twins[i].object]);
    if (i < twins.size()) (is_lifted ? lifted : pictured) += shown;
    const bool stays = !is_lifted && (shown > 0 || glyphs.empty());
    if (stays && shown < std::ssize(glyphs))
      fail(ErrorCode::input, "hidden text is mixed with text that cannot be rebuilt");
    for (const Glyph* glyph : glyphs) {
      if (stays) result.pictured_glyphs.push_back(glyph->ink.centre());
    }
    pdfium->FPDFPageObj_SetIsActive(object.object, stays ? 1 : 0);
  }
  if (lifted < pictured) {
    fail(
        ErrorCode::input,
        "most of its text cannot be rebuilt: it is transparent, in a Type 3 font, or cut by a bar");
  }
}

}  // namespace hushpage::pdf
