#include "models/qwen3_5/geometry.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "image/resample.h"

namespace hushpage::qwen3_5 {
namespace {

// Python's `round`: a half goes to the even number.
std::size_t round_to_even(double value) { return static_cast<std::size_t>(std::nearbyint(value)); }

Patches patches_of(const Image& image) {
  // The reference scales in double precision, and normalises in single.
  std::array<float, 256> levels{};
  for (int level = 0; level < 256; ++level)
    levels[level] = (static_cast<float>(level * (1.0 / 255)) - 0.5F) / 0.5F;

  Patches patches{{image.width, image.height}};
  patches.values.resize(patches.canvas.patches() * kPatchValues);
  float* out = patches.values.data();
  for (std::size_t patch = 0; patch < patches.canvas.patches(); ++patch) {
    const auto [row, column] = patches.canvas.place_of(patch);
    for (std::size_t line = 0; line < kPatchValues / kPatchSide; ++line) {
      const std::size_t channel = line / (kFrames * kPatchSide);
      const std::uint8_t* from =
          image.at(column * kPatchSide, row * kPatchSide + line % kPatchSide) + channel;
      for (std::size_t x = 0; x < kPatchSide; ++x) *out++ = levels[from[x * Image::kChannels]];
    }
  }
  return patches;
}

}  // namespace

Canvas bucket_for(std::size_t width, std::size_t height) {
  // Width over height in hundredths, so that a ratio on a threshold is compared exactly.
  constexpr std::array<std::size_t, kBuckets.size()> kLeastRatios = {500, 250, 130, 77, 50, 0};
  const auto* ratio = std::ranges::find_if(
      kLeastRatios, [&](std::size_t least) { return 100 * width >= least * height; });
  return kBuckets[ratio - kLeastRatios.begin()];
}

Patches bucket_patches(const Image& image) {
  const Canvas canvas = bucket_for(image.width, image.height);
  const double scale =
      std::min(static_cast<double>(canvas.width) / static_cast<double>(image.width),
               static_cast<double>(canvas.height) / static_cast<double>(image.height));
  const auto scaled = [&](std::size_t side) {
    return std::max<std::size_t>(round_to_even(static_cast<double>(side) * scale), 1);
  };
  const Image fitted = resize_lanczos(image, scaled(image.width), scaled(image.height));
  Image framed(canvas.width, canvas.height, 255);
  for (std::size_t y = 0; y < fitted.height; ++y) {
    std::copy_n(
        fitted.at(0, y), fitted.width * Image::kChannels,
        framed.at((canvas.width - fitted.width) / 2, (canvas.height - fitted.height) / 2 + y));
  }
  return patches_of(framed);
}

Patches natural_patches(const Image& image, PixelLimits limits) {
  constexpr std::size_t kUnit = kPatchSide * kMergeSide;
  constexpr std::size_t kLargestAspect = 200;
  if (std::max(image.width, image.height) > kLargestAspect * std::min(image.width, image.height)) {
    fail(ErrorCode::input, "one side of the image is more than ", kLargestAspect,
         " times the other, which the natural geometry refuses");
  }
  const auto side_for = [&](std::size_t pixels) {
    const auto side = static_cast<double>(pixels);
    const auto area = static_cast<double>(image.width * image.height);
    const auto nearest = [](std::size_t length) {
      return round_to_even(static_cast<double>(length) / kUnit) * kUnit;
    };
    const std::size_t rounded_area = nearest(image.width) * nearest(image.height);
    if (rounded_area > limits.most) {
      return std::max<std::size_t>(
                 static_cast<std::size_t>(
                     side / std::sqrt(area / static_cast<double>(limits.most)) / kUnit),
                 1) *
             kUnit;
    }
    if (rounded_area >= limits.fewest) return nearest(pixels);
    return static_cast<std::size_t>(
               std::ceil(side * std::sqrt(static_cast<double>(limits.fewest) / area) / kUnit)) *
           kUnit;
  };
  return patches_of(resize_bicubic(image, side_for(image.width), side_for(image.height)));
}

}  // namespace hushpage::qwen3_5
