#include "image/blank.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace hushpage {
namespace {

// Contrasts are out of 255, after averaging 3 x 3 pixels; a faint hairline still has the lower one.
constexpr int kVisibleContrast = 12;
constexpr int kStrongestGrain = 32;
constexpr int kUnevenLight = 48;
// Grain stays within this many median deviations (5.4 standard ones).
constexpr int kGrainDeviations = 8;
// More ink than this share of the page is not dust, however small its pieces.
constexpr std::size_t kPixelsPerSpeck = 2000;

// A square of one channel, smoothed.
struct Patch {
  Patch(const Image& image, std::size_t channel, std::size_t left, std::size_t top,
        std::size_t side)
      : width(std::min(side, image.width - left)) {
    const auto around = [](std::size_t i, std::size_t size) {
      return std::array{std::max<std::size_t>(i, 1) - 1, i, std::min(i + 1, size - 1)};
    };
    for (std::size_t y = top; y < std::min(top + side, image.height); ++y) {
      for (std::size_t x = left; x < left + width; ++x) {
        int sum = 0;
        for (const std::size_t row : around(y, image.height)) {
          for (const std::size_t column : around(x, image.width))
            sum += image.at(column, row)[channel];
        }
        values.push_back(sum / 9);
      }
    }
  }

  std::size_t width;
  std::vector<int> values;
};

int median(std::vector<int> values) {
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

struct Ink {
  int paper = 0;
  std::size_t pixels = 0;
  std::size_t longest_run = 0;  // Across or down.
};

Ink find_ink(Patch window) {
  Ink ink{median(window.values)};
  for (int& value : window.values) value = std::abs(value - ink.paper);
  const int visible =
      std::clamp(kGrainDeviations * median(window.values), kVisibleContrast, kStrongestGrain);
  std::vector<std::size_t> down(window.width);
  std::size_t across = 0;
  for (std::size_t i = 0; i < window.values.size(); ++i) {
    const std::size_t x = i % window.width;
    const bool is_ink = window.values[i] >= visible;
    across = is_ink ? (x == 0 ? 1 : across + 1) : 0;
    down[x] = is_ink ? down[x] + 1 : 0;
    ink.pixels += is_ink ? 1 : 0;
    ink.longest_run = std::max({ink.longest_run, across, down[x]});
  }
  return ink;
}

}  // namespace

bool is_blank(const Image& image) {
  // A millimetre of an A4 page, or five pixels before smoothing.
  const std::size_t letter = std::max<std::size_t>(std::max(image.width, image.height) / 300, 7);
  const std::size_t step = 9 * letter;  // Windows overlap by a letter, so that one holds it whole.
  for (std::size_t channel = 0; channel < Image::kChannels; ++channel) {
    std::size_t dust = 0;
    int darkest = 255;
    int lightest = 0;
    for (std::size_t top = 0; top < image.height; top += step) {
      for (std::size_t left = 0; left < image.width; left += step) {
        const Ink ink = find_ink(Patch(image, channel, left, top, step + letter));
        dust += ink.pixels;
        darkest = std::min(darkest, ink.paper);
        lightest = std::max(lightest, ink.paper);
        if (ink.longest_run >= letter || lightest - darkest > kUnevenLight ||
            dust * kPixelsPerSpeck > image.width * image.height) {
          return false;
        }
      }
    }
  }
  return true;
}

}  // namespace hushpage
