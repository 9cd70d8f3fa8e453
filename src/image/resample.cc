// Matching Pillow fixes the arithmetic: weights normalised in double precision and rounded to 22
// fractional bits, a rounding to 8 bits between the two passes, and the order of those passes.

#include "image/resample.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace hushpage {
namespace {

constexpr int kFractionBits = 22;
constexpr std::int32_t kHalf = 1 << (kFractionBits - 1);
constexpr double kLobes = 3;

double sinc(double x) {
  return x == 0 ? 1 : std::sin(x * std::numbers::pi) / (x * std::numbers::pi);
}

double lanczos(double x) { return x >= -kLobes && x < kLobes ? sinc(x) * sinc(x / kLobes) : 0; }

double bicubic(double x) {
  constexpr double kSlope = -0.5;
  x = std::abs(x);
  if (x < 1) return ((kSlope + 2) * x - (kSlope + 3)) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * kSlope : 0;
}

struct Filter {
  double (*weight)(double);
  double reach;
};

// The source pixels behind one pixel of the result.
struct Window {
  std::size_t first = 0;
  std::vector<std::int32_t> weights;
};

std::vector<Window> make_windows(std::size_t source_size, std::size_t size, Filter filter) {
  const double step = static_cast<double>(source_size) / static_cast<double>(size);
  const double spread = std::max(step, 1.0);
  const double reach = filter.reach * spread;
  std::vector<Window> windows(size);
  std::vector<double> exact;
  for (std::size_t i = 0; i < size; ++i) {
    const double centre = (static_cast<double>(i) + 0.5) * step;
    const double first = std::max(std::trunc(centre - reach + 0.5), 0.0);
    const double end = std::min(std::trunc(centre + reach + 0.5), static_cast<double>(source_size));
    exact.resize(static_cast<std::size_t>(end - first));
    for (std::size_t tap = 0; tap < exact.size(); ++tap) {
      exact[tap] = filter.weight((first + static_cast<double>(tap) - centre + 0.5) * (1 / spread));
    }
    const double total = std::accumulate(exact.begin(), exact.end(), 0.0);
    windows[i].first = static_cast<std::size_t>(first);
    for (const double weight : exact) {
      const double scaled = weight / total * (1 << kFractionBits);
      windows[i].weights.push_back(static_cast<std::int32_t>(scaled + std::copysign(0.5, scaled)));
    }
  }
  return windows;
}

std::uint8_t to_byte(std::int32_t sum) {
  return static_cast<std::uint8_t>(std::clamp(sum >> kFractionBits, 0, 255));
}

// Mixes whole lines, which the compiler vectorises. Each has `length` bytes.
void mix_lines(const std::uint8_t* lines, std::size_t length, const std::vector<Window>& windows,
               std::uint8_t* out) {
  std::vector<std::int32_t> buffer(length);
  std::int32_t* __restrict sums = buffer.data();
  for (const auto& [first, weights] : windows) {
    std::fill_n(sums, length, kHalf);
    const std::uint8_t* line = lines + first * length;
    for (const std::int32_t weight : weights) {
      for (std::size_t i = 0; i < length; ++i) sums[i] += weight * line[i];
      line += length;
    }
    for (std::size_t i = 0; i < length; ++i) out[i] = to_byte(sums[i]);
    out += length;
  }
}

Image resize_height(const Image& image, std::size_t height, Filter filter) {
  Image result(image.width, height);
  mix_lines(image.bytes.data(), image.width * Image::kChannels,
            make_windows(image.height, height, filter), result.bytes.data());
  return result;
}

// A band of rows is turned on its side, so that its columns are lines.
Image resize_width(const Image& image, std::size_t width, Filter filter) {
  constexpr std::size_t kBandRows = 32;
  const std::vector<Window> windows = make_windows(image.width, width, filter);
  Image result(width, image.height);
  Image band(kBandRows, image.width);
  Image mixed(kBandRows, width);
  for (std::size_t top = 0; top < image.height; top += kBandRows) {
    const std::size_t rows = std::min(kBandRows, image.height - top);
    for (std::size_t y = 0; y < rows; ++y) {
      for (std::size_t x = 0; x < image.width; ++x) {
        std::memcpy(band.at(y, x), image.at(x, top + y), Image::kChannels);
      }
    }
    mix_lines(band.bytes.data(), kBandRows * Image::kChannels, windows, mixed.bytes.data());
    for (std::size_t y = 0; y < rows; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        std::memcpy(result.at(x, top + y), mixed.at(y, x), Image::kChannels);
      }
    }
  }
  return result;
}

Image resize(const Image& image, std::size_t width, std::size_t height, Filter filter) {
  if (width == image.width)
    return height == image.height ? image : resize_height(image, height, filter);
  if (height == image.height) return resize_width(image, width, filter);
  const auto rows_lost = static_cast<std::ptrdiff_t>(image.height - height);
  const auto columns_lost = static_cast<std::ptrdiff_t>(image.width - width);
  if (rows_lost > 0 && rows_lost > 2 * columns_lost) {
    return resize_width(resize_height(image, height, filter), width, filter);
  }
  return resize_height(resize_width(image, width, filter), height, filter);
}

}  // namespace

Image resize_lanczos(const Image& image, std::size_t width, std::size_t height) {
  return resize(image, width, height, {lanczos, kLobes});
}

Image resize_bicubic(const Image& image, std::size_t width, std::size_t height) {
  return resize(image, width, height, {bicubic, 2});
}

}  // namespace hushpage
