#include "evidence/written_areas.h"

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

bool looks_written(const Image& pixels) {
  const GreyImage levelled = level_paper(pixels);
  const Box whole = extent_of(levelled);
  const std::vector<Box> marks = marks_of(levelled);
  const double letter = letter_of(marks, whole);
  if (letter == 0 || marks.size() < 3) return false;
  const Ink ink = separate_ink(levelled, letter);
  const Shapes shapes = shapes_of(ink.marks, letter, 3);
  if (shapes.lines.empty()) return false;
  Box inked = marks.front();
  for (const Box& mark : marks) inked = inked.joined(mark);
  const double lines = area_of(shapes.lines) / inked.area();
  const double pictures = (area_of(shapes.drawings) + area_of(ink.pictures)) / inked.area();
  const double solid = share_of_ink(levelled, inked);
  if (getenv("DBG")) fprintf(stderr, "AREA %.0fx%.0f letter %.0f n %zu lines %.3f pictures %.3f solid %.3f\n", whole.right, whole.bottom, letter, shapes.lines.size(), lines, pictures, solid);
  return lines > 0.08 && lines > pictures && lines > solid / 2;
}

}  // namespace

std::vector<Box> written_areas(const PageImage& page, const Image& pixels, double em) {
  std::vector<Box> images;
  std::vector<Box> curves;
  for (const Drawing& drawing : page.layer.drawings) {
    if (drawing.kind == Drawing::Kind::image) images.push_back(drawing.box);
    if (drawing.kind == Drawing::Kind::shape) curves.push_back(drawing.box);
  }
  std::vector<Box> areas = group_marks(images, 1, 1);
  std::ranges::copy(group_marks(curves, 2 * em, em / 2), std::back_inserter(areas));
  for (Box& area : areas) area = area.padded(em / 5, em / 5);
  areas = group_marks(areas, 0, 0);
  std::erase_if(areas, [&](const Box& area) {
    const PixelBox part(page.to_pixels().bounds(area), pixels);
    return area.width() < 2.5 * em || part.empty() || !has_plain_ground(pixels, part) ||
           !looks_written(crop(pixels, part.left, part.top, part.width(), part.height()));
  });
  return areas;
}

}  // namespace hushpage::evidence
