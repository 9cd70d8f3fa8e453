#include "sources/pages/verify_rebuilt.h"

#include <map>

#include "image/colours.h"
#include "image/difference.h"
#include "image/paint.h"
#include "image/warp.h"

namespace hushpage::pages {
namespace {

// Whether an edge within a bar is cut off from every edge outside it.
bool has_island(const Quad& bar, const Image& pixels) {
  // JPEG rings within a burnt bar, but by less.
  constexpr int kLeastStep = 48;
  enum State : char { plain, edge, reached };
  const PixelBox area(bounds_of(bar).padded(1, 1), pixels);
  const std::size_t width = area.width();
  std::vector<State> states(width * area.height());
  std::vector<std::size_t> open;
  for (std::size_t y = area.top; y < area.bottom; ++y) {
    const auto [first, end] = touched_in_row(bar, y, pixels.width);
    for (std::size_t x = area.left; x < area.right; ++x) {
      const std::uint8_t* pixel = pixels.at(x, y);
      if (colour_distance(pixel, pixels.at(std::min(x + 1, pixels.width - 1), y)) < kLeastStep &&
          colour_distance(pixel, pixels.at(x, std::min(y + 1, pixels.height - 1))) < kLeastStep)
        continue;
      const bool is_inside = x > first && x + 2 < end && y > area.top + 1 && y + 3 < area.bottom;
      const std::size_t at = (y - area.top) * width + x - area.left;
      states[at] = is_inside ? edge : reached;
      if (!is_inside) open.push_back(at);
    }
  }
  while (!open.empty()) {
    const std::size_t at = open.back();
    open.pop_back();
    // Only inner pixels are edges, so a step past a row's end or the area's start finds none.
    for (const std::size_t middle : {at - width, at, at + width}) {
      for (const std::size_t next : {middle - 1, middle, middle + 1}) {
        if (next >= states.size() || states[next] != edge) continue;
        states[next] = reached;
        open.push_back(next);
      }
    }
  }
  return std::ranges::count(states, edge) > 0;
}

}  // namespace

bool matches_source(PageImage saved, PageImage source, std::span<const Bar> bars) {
  // JPEG and a font's hinting change lone pixels. A missing full stop changes several together.
  constexpr int kTolerance = 96;
  constexpr std::size_t kReach = 2;  // Hinting moves a stem by a pixel, and rounding by another.
  constexpr std::size_t kTile = 16;
  constexpr int kMostInTile = 3;
  if (extent_of(saved.pixels) != extent_of(source.pixels)) return false;
  burn(bars, saved);
  burn(bars, source);
  std::map<std::pair<std::size_t, std::size_t>, int> counts;
  int most = 0;
  for_each_difference(saved.pixels, source.pixels, kTolerance, kReach,
                      [&](std::size_t x, std::size_t y) {
                        most = std::max(most, ++counts[{x / kTile, y / kTile}]);
                      });
  return most <= kMostInTile;
}

bool is_nothing_under(std::span<const Bar> bars, const PageImage& bare) {
  return std::ranges::none_of(
      bars, [&](const Bar& bar) { return has_island(bare.to_pixels()(bar.outline), bare.pixels); });
}

}  // namespace hushpage::pages
