#include "evidence/coloured_areas.h"

#include "evidence/pix.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

constexpr double kOtherHue = 24;

// Without its brightness, so that a shadow is no other colour.
Point hue_of(const std::uint8_t* rgb) {
  return {static_cast<double>(rgb[0] - rgb[1]), static_cast<double>(rgb[2] - rgb[1])};
}

bool differ(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y) > kOtherHue; }

Point usual_of(const std::vector<Point>& hues) {
  std::vector<double> reds;
  std::vector<double> blues;
  for (const auto& [red, blue] : hues) {
    reds.push_back(red);
    blues.push_back(blue);
  }
  return {median_of(reds), median_of(blues)};
}

}  // namespace

std::vector<Box> coloured_areas(const Image& image, double letter) {
  constexpr int kFewestCells = 11;
  const auto step = static_cast<std::size_t>(std::max(letter / 2, 4.0));
  GreyImage cells(image.width / step, image.height / step);
  if (cells.bytes.empty()) return {};
  const auto hues_in = [&](const PixelBox& part) {
    std::vector<Point> hues;
    for (std::size_t y = part.top; y < part.bottom; ++y) {
      for (std::size_t x = part.left; x < part.right; ++x)
        hues.push_back(hue_of(image.at(x * step, y * step)));
    }
    return hues;
  };
  const std::vector<Point> all = hues_in({extent_of(cells), cells});
  const Point paper = usual_of(all);
  std::ranges::transform(all, cells.bytes.begin(),
                         [&](Point hue) { return differ(hue, paper) ? 0 : 255; });
  const PixPointer closed = own(pixCloseSafeBrick(nullptr, darker_than(cells, 128).get(), 3, 1));
  std::vector<Box> areas;
  for (const Box& box :
       parts_of(own(pixOpenBrick(nullptr, closed.get(), kFewestCells, kFewestCells)))) {
    const std::vector<Point> hues = hues_in({box, cells});
    const Point usual = usual_of(hues);
    const auto others = std::ranges::count_if(
        hues, [&](Point hue) { return differ(hue, usual) && differ(hue, paper); });
    if (8 * others > std::ssize(hues))
      areas.push_back(
          Affine::scale(static_cast<double>(step), static_cast<double>(step)).bounds(box));
  }
  return areas;
}

}  // namespace hushpage::evidence
