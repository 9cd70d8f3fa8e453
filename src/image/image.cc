#include "image/image.h"

#include <algorithm>
#include <cstring>

namespace hushpage {
namespace {

constexpr int kWhite = 255;

bool is_clear(const std::uint8_t* rgba) { return rgba[3] < 128; }

// Too close to white for a reader to see it there.
bool is_light(const std::uint8_t* rgb) {
  return 299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] > 208'000;
}

// What matters is the colour of the marks where they meet the ground. A light area larger than the
// ground is a sheet of paper with clear margins, not a mark.
int choose_ground(const RgbaImage& image) {
  std::size_t clear = 0;
  std::size_t light = 0;
  std::size_t light_edges = 0;
  std::size_t dark_edges = 0;
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) {
      const std::uint8_t* pixel = image.at(x, y);
      if (is_clear(pixel)) {
        ++clear;
        continue;
      }
      light += is_light(pixel) ? 1 : 0;
      if (x > 0 && is_clear(image.at(x - 1, y))) ++(is_light(pixel) ? light_edges : dark_edges);
    }
  }
  constexpr std::size_t kNegligible = 20;  // One edge in twenty.
  if (clear <= light || light_edges * kNegligible <= dark_edges) return kWhite;
  return dark_edges * kNegligible <= light_edges ? 0 : 128;
}

}  // namespace

Image crop(const Image& image, std::size_t x, std::size_t y, std::size_t width,
           std::size_t height) {
  Image part(width, height);
  for (std::size_t row = 0; row < height; ++row) {
    std::copy_n(image.at(x, y + row), width * Image::kChannels, part.at(0, row));
  }
  return part;
}

Image turn_upright(Image image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image upright(transposed ? image.height : image.width, transposed ? image.width : image.height);
  for (std::size_t y = 0; y < image.height; ++y) {
    const std::size_t down = from_bottom ? image.height - 1 - y : y;
    for (std::size_t x = 0; x < image.width; ++x) {
      const std::size_t across = from_right ? image.width - 1 - x : x;
      std::memcpy(transposed ? upright.at(down, across) : upright.at(across, down), image.at(x, y),
                  Image::kChannels);
    }
  }
  return upright;
}

Image flatten(const RgbaImage& image, Ground behind) {
  const int ground = behind == Ground::contrasting ? choose_ground(image) : 255;
  Image flat(image.width, image.height);
  for (std::size_t i = 0; i < image.width * image.height; ++i) {
    const int alpha = behind == Ground::none ? 255 : image.bytes[4 * i + 3];
    for (std::size_t c = 0; c < Image::kChannels; ++c) {
      const int mixed = image.bytes[4 * i + c] * alpha + ground * (255 - alpha);
      flat.bytes[3 * i + c] = static_cast<std::uint8_t>((mixed + 127) / 255);
    }
  }
  return flat;
}

}  // namespace hushpage
