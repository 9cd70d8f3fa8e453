#include "evidence/written_areas.h"

#include <optional>

#include "evidence/pix.h"
#include "evidence/sheet.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

// Writing stands on a plain ground, so one tone has half of the pixels.
bool has_plain_ground(const Image& pixels, const PixelBox& part) {
  constexpr std::size_t kStep = 3;
  std::array<std::size_t, 17> tones{};
  std::size_t count = 0;
  for (std::size_t y = part.top; y < part.bottom; y += kStep) {
    for (std::size_t x = part.left; x < part.right; x += kStep, ++count)
      ++tones[pixels.at(x, y)[1] / 16];
  }
  std::size_t most = 0;
  for (std::size_t i = 1; i < tones.size(); ++i) most = std::max(most, tones[i - 1] + tones[i]);
  return 2 * most > count && most < count;
}

double area_of(const std::vector<Box>& boxes) {
  double area = 0;
  for (const Box& box : boxes) area += box.area();
  return area;
}

// Bars, slices and swatches. A table's shading runs across it.
std::size_t count_solids(const GreyImage& levelled, double letter) {
  constexpr int kPalest = 235;
  const int side = static_cast<int>(1.2 * letter) | 1;
  const PixPointer solid =
      own(pixOpenCompBrick(nullptr, darker_than(levelled, kPalest).get(), side, side));
  return std::ranges::count_if(parts_of(solid), [&](const Box& part) {
    return part.width() < 0.6 * extent_of(levelled).right;
  });
}

// `em` is in pixels.
std::optional<WrittenArea::Kind> writing_in(const Image& pixels, double em) {
  constexpr std::size_t kLinesOfAPage = 40;
  const GreyImage levelled = level_paper(pixels);
  const std::vector<Box> marks = marks_of(levelled);
  const double letter = letter_of(marks, extent_of(levelled));
  // Large marks are a heading's only if they fill its height.
  if (letter == 0 || marks.size() < 3 ||
      (letter > 0.9 * em && extent_of(levelled).bottom > 4 * letter))
    return std::nullopt;
  const Ink ink = separate_ink(levelled, letter);
  const Shapes shapes = shapes_of(ink.marks, letter, 3);
  Box inked = marks.front();
  for (const Box& mark : marks) inked = inked.joined(mark);
  const double lines = area_of(shapes.lines) / inked.area();
  const double pictures = (area_of(shapes.drawings) + area_of(ink.pictures)) / inked.area();
  if (shapes.lines.size() >= kLinesOfAPage && lines > 0.04)
    return pictures > 0.5 ? WrittenArea::Kind::labels : WrittenArea::Kind::text;
  if (lines < 0.1 || lines < pictures || lines < share_of_ink(levelled, inked) / 2)
    return std::nullopt;
  return pictures > lines / 2 || (shapes.lines.size() > 2 && count_solids(levelled, letter) > 1)
             ? WrittenArea::Kind::labels
             : WrittenArea::Kind::text;
}

// Rows of pixels that are darker than those a little above and below.
void add_dark_runs(const Image& pixels, const PixelBox& part, double shortest,
                   std::vector<Box>& runs) {
  constexpr std::size_t kStep = 3;
  constexpr int kContrast = 6;
  for (std::size_t y = part.top + kStep; y + kStep < part.bottom; ++y) {
    for (std::size_t x = part.left, start = x; x <= part.right; ++x) {
      if (x < part.right && pixels.at(x, y)[1] + kContrast <
                                std::min(pixels.at(x, y - kStep)[1], pixels.at(x, y + kStep)[1]))
        continue;
      const Box run{static_cast<double>(start), static_cast<double>(y), static_cast<double>(x),
                    static_cast<double>(y + 1)};
      if (run.width() > shortest) runs.push_back(run);
      start = x + 1;
    }
  }
}

// Two short strokes, one just above the other.
bool has_equals_sign(const std::vector<Box>& strokes, const Box& area, double em) {
  return std::ranges::adjacent_find(strokes, [&](const Box& a, const Box& b) {
           return area.contains(a.centre()) && a.width() < 1.5 * em &&
                  std::abs(a.left - b.left) < em / 20 && std::abs(a.right - b.right) < em / 20 &&
                  std::abs(a.top - b.top) < a.width() / 2;
         }) != strokes.end();
}

}  // namespace

std::vector<WrittenArea> written_areas(const PageImage& page, const Image& pixels, double em) {
  std::vector<Box> images;
  std::vector<Box> curves;
  std::vector<Box> strokes;
  for (const auto& [kind, box, colour] : page.layer.drawings) {
    if (kind == Drawing::Kind::image) images.push_back(box);
    if (kind == Drawing::Kind::shape) curves.push_back(box);
    if (kind == Drawing::Kind::rule && box.width() < 1.5 * em && box.width() > 3 * box.height())
      strokes.push_back(box);
  }
  std::vector<Box> boxes = group_marks(images, 1, 1);
  if (!curves.empty()) curves.insert(curves.end(), strokes.begin(), strokes.end());
  std::ranges::copy(group_marks(curves, 2 * em, 0.7 * em), std::back_inserter(boxes));
  for (Box& box : boxes) box = box.padded(em / 5, em / 5);
  std::vector<WrittenArea> areas;
  for (const Box& box : group_marks(boxes, 0, 0)) {
    const PixelBox part(page.to_pixels().bounds(box), pixels);
    if (box.width() < 2.5 * em || part.empty() || !has_plain_ground(pixels, part)) continue;
    if (box.height() < 6 * em && has_equals_sign(strokes, box, em)) {
      areas.push_back({box, WrittenArea::Kind::formula});
    } else if (const auto kind =
                   writing_in(crop(pixels, part.left, part.top, part.width(), part.height()),
                              em * page.to_pixels().magnification())) {
      areas.push_back({box, *kind});
    }
  }
  return areas;
}

std::vector<Box> rules_in_backgrounds(const PageImage& page, const Image& pixels, double em) {
  constexpr std::ptrdiff_t kFewestGlyphs = 100;
  constexpr std::size_t kMostImages = 100;
  std::vector<Box> runs;
  std::size_t images = 0;
  for (const Drawing& drawing : page.layer.drawings) {
    if (drawing.kind != Drawing::Kind::image || ++images > kMostImages ||
        std::ranges::count_if(page.layer.glyphs, [&](const Glyph& glyph) {
          return drawing.box.contains(glyph.origin);
        }) < kFewestGlyphs)
      continue;
    add_dark_runs(pixels, PixelBox(page.to_pixels().bounds(drawing.box), pixels),
                  10 * em * page.to_pixels().a, runs);
  }
  runs = group_marks(runs, 8, 2);
  for (Box& run : runs) run = page.to_pixels().inverse().bounds(run);
  return runs;
}

}  // namespace hushpage::evidence
