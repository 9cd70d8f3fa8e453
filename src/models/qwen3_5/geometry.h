#pragma once

// From an image to the patches that the vision tower takes.

#include <array>
#include <string>
#include <vector>

#include "image/image.h"

namespace hushpage::qwen3_5 {

inline constexpr std::size_t kPatchSide = 16;
inline constexpr std::size_t kMergeSide = 2;
/// An image is a video of two equal frames.
inline constexpr std::size_t kFrames = 2;
inline constexpr std::size_t kPatchValues = Image::kChannels * kFrames * kPatchSide * kPatchSide;

/// In pixels; both are multiples of 32.
struct Canvas {
  std::size_t width = 0, height = 0;

  std::size_t columns() const { return width / kPatchSide; }
  std::size_t rows() const { return height / kPatchSide; }
  std::size_t patches() const { return columns() * rows(); }
  std::size_t tokens() const { return patches() / (kMergeSide * kMergeSide); }
  std::string name() const { return std::to_string(width) + "x" + std::to_string(height); }
  /// Patches run in blocks of 2 by 2. This gives the row and the column of one.
  std::array<std::size_t, 2> place_of(std::size_t patch) const {
    const std::size_t block = patch / 4;
    return {block / (columns() / 2) * 2 + patch / 2 % 2, block % (columns() / 2) * 2 + patch % 2};
  }
  bool operator==(const Canvas&) const = default;
};

/// From the widest to the tallest.
inline constexpr std::array<Canvas, 6> kBuckets = {
    {{1024, 128}, {1024, 256}, {1024, 512}, {768, 768}, {768, 1024}, {512, 1024}}};
/// In a bucket, the prompt and the answer together stay within this.
inline constexpr std::size_t kBucketPositions = 4096;

struct PixelLimits {
  std::size_t fewest = 65'536, most = 16'777'216;
};

struct Patches {
  Canvas canvas;
  std::vector<float> values;  ///< kPatchValues for each: by channel, frame, y and x.
};

Canvas bucket_for(std::size_t width, std::size_t height);
/// Scaled to fit its bucket, and centred on white.
Patches bucket_patches(const Image& image);
/// Stretched to the nearest multiples of 32, within the limits.
Patches natural_patches(const Image& image, PixelLimits limits);

}  // namespace hushpage::qwen3_5
