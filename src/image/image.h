#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hushpage {

/// Rows of 8-bit pixels, top first, with no padding.
template <std::size_t Channels>
struct Raster {
  static constexpr std::size_t kChannels = Channels;

  Raster() = default;
  Raster(std::size_t columns, std::size_t rows, std::uint8_t fill = 0)
      : width(columns), height(rows), bytes(columns * rows * kChannels, fill) {}

  std::uint8_t* at(std::size_t x, std::size_t y) { return &bytes[(y * width + x) * kChannels]; }
  const std::uint8_t* at(std::size_t x, std::size_t y) const {
    return &bytes[(y * width + x) * kChannels];
  }
  bool operator==(const Raster&) const = default;

  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<std::uint8_t> bytes;
};

using GreyImage = Raster<1>;
using Image = Raster<3>;      ///< Red, green, blue.
using RgbaImage = Raster<4>;  ///< The same and alpha, not premultiplied.

/// The rectangle must lie within the image.
Image crop(const Image& image, std::size_t x, std::size_t y, std::size_t width, std::size_t height);

/// Undoes an EXIF orientation from 2 to 8; any other value leaves the image as it is.
Image turn_upright(Image image, int orientation);

/// What lies behind transparent pixels.
enum class Ground {
  contrasting,  ///< White, unless light marks would vanish there.
  white,
  none,  ///< Alpha is dropped, as by Pillow's `convert("RGB")`.
};

Image flatten(const RgbaImage& image, Ground behind = Ground::contrasting);

}  // namespace hushpage
