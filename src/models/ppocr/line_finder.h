#pragma once

#include <array>

#include "checkpoint/checkpoint.h"
#include "image/image.h"
#include "models/ppocr/backbone.h"

namespace hushpage::ppocr {

inline constexpr const char* kLineFinderType = "pp_ocrv6_small_det";

/// PP-OCRv6's text detector, transformers' PPOCRV6SmallDetForObjectDetection.
class LineFinder {
 public:
  /// An image's sides are multiples of this.
  static constexpr std::size_t kUnit = 32;

  LineFinder(const Checkpoint& checkpoint, std::shared_ptr<Ops> ops);

  /// For each pixel, the probability that it is in the middle band of a line of text.
  std::vector<float> find(const GreyImage& image) const;

 private:
  struct Level {
    Convolution insert;
    SqueezeExcitation insert_excitation;
    Convolution depthwise, pointwise;
    SqueezeExcitation excitation;
  };

  LineFinder(const Config& config, const StoredTensors& tensors, std::shared_ptr<Ops> ops);
  FeatureMap neck(std::vector<FeatureMap> stages) const;
  Tensor head(const FeatureMap& x) const;

  std::shared_ptr<Ops> ops_;
  Backbone backbone_;
  std::vector<Level> levels_;
  std::vector<Convolution> head_;
  // Of red, green and blue.
  std::array<float, 3> means_ = {0.406F, 0.456F, 0.485F}, deviations_ = {0.225F, 0.224F, 0.229F};
};

}  // namespace hushpage::ppocr
