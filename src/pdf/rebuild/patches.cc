#include "pdf/rebuild/patches.h"

#include <optional>

#include "image/difference.h"
#include "image/warp.h"

namespace hushpage::pdf {
namespace {

constexpr std::size_t kTile = 16;

// Joins `box` with all that it comes to touch.
void add_patch(Box box, std::vector<Box>& patches) {
  const auto touches = [&](const Box& other) {
    return other.overlap_across(box) >= 0 && other.overlap_down(box) >= 0;
  };
  for (auto other = std::ranges::find_if(patches, touches); other != patches.end();
       other = std::ranges::find_if(patches, touches)) {
    box = box.joined(*other);
    patches.erase(other);
  }
  patches.push_back(box);
}

}  // namespace

std::vector<Box> patches_for(const Image& wanted, const Image& drawn) {
  // An edge's pixels change by this much when its coordinates are rounded.
  constexpr int kTolerance = 10;
  // A pixel beside one that differs may differ too, and pass for its neighbour.
  constexpr double kMargin = 2;
  const std::size_t columns = wanted.width / kTile + 1;
  std::vector<std::optional<Box>> tiles(columns * (wanted.height / kTile + 1));
  for_each_difference(wanted, drawn, kTolerance, 1, [&](std::size_t x, std::size_t y) {
    const Box pixel{static_cast<double>(x), static_cast<double>(y), static_cast<double>(x + 1),
                    static_cast<double>(y + 1)};
    std::optional<Box>& tile = tiles[y / kTile * columns + x / kTile];
    tile = tile ? tile->joined(pixel) : pixel;
  });
  // Near ones are joined, so that a pale picture does not fall into many.
  std::vector<Box> patches;
  for (const std::optional<Box>& tile : tiles) {
    if (tile) add_patch(tile->padded(kTile, kTile), patches);
  }
  for (Box& patch : patches)
    patch = PixelBox(patch.padded(kMargin - kTile, kMargin - kTile), wanted).box();
  return patches;
}

}  // namespace hushpage::pdf
