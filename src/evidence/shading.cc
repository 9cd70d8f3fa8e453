#include "evidence/shading.h"

#include "evidence/pix.h"
#include "image/warp.h"

namespace hushpage::evidence {

void clear_shading(GreyImage& levelled, double letter) {
  constexpr int kPalest = 235;
  constexpr int kDarkest = 100;
  // A cell is a quarter of a letter wide, and so evens out a screen's dots.
  const double scale = std::min(4 / letter, 1.0);
  const Box whole = extent_of(levelled);
  if (std::min(whole.right, whole.bottom) < 4 * letter) return;
  const auto factor = static_cast<float>(scale);
  const PixPointer cells = own(pixScaleAreaMap(pix_of(levelled).get(), factor, factor));
  // Plain print has white paper above or below it, within two letters.
  const PixPointer lightest = own(pixCloseGray(cells.get(), 5, 7));
  const PixPointer bands =
      own(pixOpenBrick(nullptr, own(pixThresholdToBinary(lightest.get(), kPalest)).get(), 17, 7));
  const GreyImage ground = grey_of(own(pixBlockconv(lightest.get(), 1, 0)));
  const GreyImage is_plain = grey_of(bands);
  for (const Box& band : parts_of(bands)) {
    const PixelBox part(Affine::scale(1 / scale, 1 / scale).bounds(band), levelled);
    const Box box = part.box();
    const int blur = static_cast<int>(letter / 10);
    const GreyImage smooth = grey_of(own(pixBlockconv(
        pix_of(warp(levelled, Affine::shift(-box.left, -box.top), box.width(), box.height())).get(),
        blur, blur)));
    const auto cell_of = [&](std::size_t pixel, std::size_t cells_in_all) {
      return std::min(static_cast<std::size_t>(static_cast<double>(pixel) * scale),
                      cells_in_all - 1);
    };
    for (std::size_t y = part.top; y < part.bottom; ++y) {
      for (std::size_t x = part.left; x < part.right; ++x) {
        const std::size_t column = cell_of(x, ground.width);
        const std::size_t row = cell_of(y, ground.height);
        const int tone = *ground.at(column, row);
        if (*is_plain.at(column, row) != 0 || tone < kDarkest) continue;
        // Its grain reaches down to about three quarters of its tone, and print to a quarter.
        const int own_tone = *smooth.at(x - part.left, y - part.top);
        *levelled.at(x, y) =
            static_cast<std::uint8_t>(std::clamp(510 * (4 * own_tone - tone) / (4 * tone), 0, 255));
      }
    }
  }
}

}  // namespace hushpage::evidence
