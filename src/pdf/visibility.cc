#include "pdf/visibility.h"

#include <set>
#include <span>
#include <utility>

#include "image/warp.h"

namespace hushpage::pdf {
namespace {

constexpr int kVisibleContrast = 16;  // Of 255.
constexpr int kDark = 80;

bool differs(const std::uint8_t* a, const std::uint8_t* b) {
  return std::abs(a[0] - b[0]) >= kVisibleContrast || std::abs(a[1] - b[1]) >= kVisibleContrast ||
         std::abs(a[2] - b[2]) >= kVisibleContrast;
}

// The share of its height over which it shows.
double trace_of(const Box& ink, const Image& with, const Image& without) {
  const double neighbours = ink.width() > 4 ? 1 : -0.5;
  const PixelBox part(ink.padded(-neighbours, ink.height() > 3 ? 0 : 1), with);
  const auto has_trace = [&](std::size_t y) {
    for (std::size_t x = part.left; x < part.right; ++x) {
      if (differs(with.at(x, y), without.at(x, y))) return true;
    }
    return false;
  };
  std::size_t top = part.top;
  std::size_t bottom = part.bottom;
  while (top < bottom && !has_trace(top)) ++top;
  while (top < bottom && !has_trace(bottom - 1)) --bottom;
  return static_cast<double>(bottom - top) / std::max(ink.height(), 1e-3);
}

// A field's edge may cut off the dots of an address, or most of a name's small letters. If the word
// shows, so do those. A letter that leaves no trace at all stays hidden.
void show_clipped_words(std::vector<Glyph>& glyphs, const std::vector<double>& traces) {
  constexpr double kSliver = 0.15;
  for (std::size_t first = 0, end = 1; first < glyphs.size(); first = end++) {
    while (end < glyphs.size() && !glyphs[end].follows_space &&
           std::hypot(glyphs[end].origin.x - glyphs[end - 1].origin.x,
                      glyphs[end].origin.y - glyphs[end - 1].origin.y) < 1.2 * glyphs[end].size)
      ++end;
    const auto is_shown = [](const Glyph& glyph) { return glyph.visibility == Visibility::shown; };
    const auto word = std::span(glyphs).subspan(first, end - first);
    if (std::ranges::none_of(word, is_shown)) continue;
    for (std::size_t i = first; i < end; ++i) {
      const bool is_inner_dot = i > first && i + 1 < end && is_shown(glyphs[i - 1]) &&
                                glyphs[i].ink.height() < glyphs[i].size / 3 &&
                                traces[i + 1] > kSliver;
      if ((glyphs[i].visibility == Visibility::blended && traces[i] > kSliver) ||
          (glyphs[i].visibility != Visibility::unpainted && is_inner_dot))
        glyphs[i].visibility = Visibility::shown;
    }
  }
}

// Objects that other text lies on. In one picture, that text's trace would pass for theirs.
std::set<void*> overlaid_objects(const PageText& text, double width, double height) {
  constexpr double kCells = 400;
  const double scale = kCells / std::max(width, height);
  const auto side = static_cast<std::size_t>(kCells);
  std::vector<std::uint32_t> grid(side * side);  // A glyph's index, plus one.
  std::set<void*> overlaid;
  for (std::size_t i = 0; i < text.glyphs.size(); ++i) {
    const Glyph& glyph = text.glyphs[i];
    if (glyph.visibility != Visibility::shown) continue;
    const PixelBox part(Affine::scale(scale, scale).bounds(glyph.ink), side, side);
    for (std::size_t cell = 0; cell < part.width() * part.height(); ++cell) {
      const std::size_t other = std::exchange(
          grid[(part.top + cell / part.width()) * side + part.left + cell % part.width()], i + 1);
      if (other == 0 || text.owners[other - 1] == text.owners[i]) continue;
      const Box& ink = text.glyphs[other - 1].ink;
      if (ink.shared_area(glyph.ink) > std::min(ink.area(), glyph.ink.area()) / 2 &&
          !overlaid.contains(text.owners[i]))
        overlaid.insert(text.owners[other - 1]);
    }
  }
  return overlaid;
}

// By a few samples, so that a huge letter costs no more than a small one.
bool is_dark_throughout(const Box& box, const Image& pixels) {
  constexpr std::size_t kSamples = 6;  // Each way.
  constexpr int kMostLight = 3;
  const PixelBox part(box, pixels);
  if (part.empty()) return false;
  int light = 0;
  for (std::size_t i = 0; i < kSamples * kSamples; ++i) {
    const std::uint8_t* pixel =
        pixels.at(part.left + (part.width() - 1) * (i % kSamples) / (kSamples - 1),
                  part.top + (part.height() - 1) * (i / kSamples) / (kSamples - 1));
    if (std::max({pixel[0], pixel[1], pixel[2]}) >= kDark) ++light;
  }
  return light <= kMostLight;
}

// A scan's own print is dark too, where an old OCR layer lies under it. But a box is wider than any
// stroke: it goes on from the letter's middle to at least one side, and up or down.
Visibility way_of_hiding(const Box& ink, double em, const Image& pixels) {
  const double reach = std::max(0.3 * em, 1.0);
  const auto [x, y] = ink.centre();
  for (const double left : {x - reach, x - reach / 2, x}) {
    for (const double top : {y - reach, y - reach / 2, y}) {
      if (is_dark_throughout({left, top, left + reach, top + reach}, pixels))
        return Visibility::boxed;
    }
  }
  return Visibility::blended;
}

bool would_stand_out(const Glyph& glyph, const Box& ink, const Image& ground) {
  const PixelBox part(ink, ground);
  const std::uint32_t rgb = glyph.face.colour;
  const std::array colour{static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                          static_cast<std::uint8_t>(rgb)};
  return !part.empty() && differs(colour.data(), ground.at((part.left + part.right) / 2,
                                                           (part.top + part.bottom) / 2));
}

// Hides it unless it shows, and gives its trace.
double judge_glyph(Glyph& glyph, const Affine& to_pixels, const Image& with, const Image& ground) {
  const Box ink = to_pixels.bounds(glyph.ink);
  const double trace = glyph.lacks_font ? 0 : trace_of(ink, with, ground);
  // Half, so that a tail that peeps from under a box does not count.
  if (glyph.lacks_font ? !would_stand_out(glyph, ink, ground) : trace < 0.5)
    glyph.visibility = way_of_hiding(ink, glyph.size * to_pixels.a, ground);
  return trace;
}

// Further drawings are looked at only around glyphs, and images are slow to draw.
void leave_out_lone_images(const PdfiumLock& pdfium, const PageObjects& objects,
                           const std::vector<Glyph>& glyphs) {
  constexpr std::size_t kMostImages = 100;  // More are small, and testing each would cost more.
  if (objects.images.size() > kMostImages) return;
  for (const auto& image : objects.images) {
    if (std::ranges::none_of(glyphs, [&](const Glyph& glyph) {
          const double reach = 2 + glyph.size / 8;
          return glyph.ink.padded(reach, reach).shared_area(image.second) > 0;
        }))
      pdfium->FPDFPageObj_SetIsActive(image.first, 0);
  }
}

void wipe_faint_trace(const Box& ink, const Image& ground, Image& pixels) {
  const PixelBox part(ink, pixels);
  for (std::size_t y = part.top; y < part.bottom; ++y) {
    for (std::size_t x = part.left; x < part.right; ++x) {
      if (!differs(pixels.at(x, y), ground.at(x, y)))
        std::copy_n(ground.at(x, y), Image::kChannels, pixels.at(x, y));
    }
  }
}

// Only glyphs that we know are lifted: any other text stays, as ink for OCR.
void lift_glyphs(const std::vector<Glyph>& glyphs, const Image& ground, PageImage& page) {
  const Affine to_pixels = page.to_pixels();
  page.layer.rest = page.pixels;
  for (const Glyph& glyph : glyphs) {
    const double spread = 1.5 + glyph.size * to_pixels.a / 16;
    const Box ink = to_pixels.bounds(glyph.ink).padded(spread, spread);
    if (glyph.visibility == Visibility::shown) {
      copy_box(ground, ink, page.layer.rest);
    } else if (glyph.visibility != Visibility::unpainted) {
      wipe_faint_trace(ink, ground, page.pixels);
    }
  }
}

}  // namespace

void confirm_text(const PdfiumLock& pdfium, const PageObjects& objects, PageText& text,
                  const std::function<Image()>& draw, PageImage& page) {
  if (std::ranges::count(text.glyphs, Visibility::shown, &Glyph::visibility) > 0) {
    const auto draw_only = [&](const auto& is_wanted) {
      for (const TextObject& each : objects.texts)
        pdfium->FPDFPageObj_SetIsActive(each.object, is_wanted(each.object) ? 1 : 0);
      return draw();
    };
    leave_out_lone_images(pdfium, objects, text.glyphs);
    const Image ground = draw_only([](void*) { return false; });
    const Affine to_pixels = page.to_pixels();
    const std::set<void*> overlaid = overlaid_objects(text, page.width, page.height);
    std::vector<double> traces(text.glyphs.size());
    const auto judge = [&](const Image& with, bool takes_overlaid) {
      for (std::size_t i = 0; i < text.glyphs.size(); ++i) {
        Glyph& glyph = text.glyphs[i];
        if (glyph.visibility != Visibility::shown ||
            overlaid.contains(text.owners[i]) != takes_overlaid)
          continue;
        traces[i] = judge_glyph(glyph, to_pixels, with, ground);
      }
    };
    if (overlaid.empty()) {
      judge(page.pixels, false);
    } else {
      for (const bool takes_overlaid : {false, true})
        judge(draw_only([&](void* object) { return overlaid.contains(object) == takes_overlaid; }),
              takes_overlaid);
    }
    show_clipped_words(text.glyphs, traces);
    lift_glyphs(text.glyphs, ground, page);
  }
}

}  // namespace hushpage::pdf
