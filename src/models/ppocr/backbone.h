#pragma once

// PP-LCNetV4, under both of PP-OCRv6's networks.

#include "checkpoint/config.h"
#include "nn/convolution.h"

namespace hushpage::ppocr {

using nn::Convolution;
using nn::FeatureMap;
using nn::Filter;

/// A convolution and its batch norm, under the names that most of the modules give them.
Convolution normed(const Weights& w, const Filter& filter);
/// One number stands for both sides.
Sides sides_of(const Config& sides);

/// Weighs each channel by what the whole picture holds.
struct SqueezeExcitation {
  SqueezeExcitation(const Weights& first, const Weights& second, std::size_t channels,
                    std::size_t reduction);
  /// See Ops::excite.
  FeatureMap operator()(Ops& ops, const FeatureMap& x, float slope, float base) const;

  Convolution squeeze, expand;
};

class Backbone {
 public:
  Backbone(const Weights& w, const Config& config);

  /// The result of each of the four stages.
  std::vector<FeatureMap> operator()(Ops& ops, const FeatureMap& pixels) const;
  std::size_t channels(std::size_t stage) const { return stages_[stage].back().outputs; }

 private:
  struct Block {
    Convolution token;
    std::optional<SqueezeExcitation> excitation;
    Convolution widen, narrow;
    std::size_t outputs;
    bool has_residual;
  };

  static Block block_of(const Weights& w, const Config& settings, std::size_t inputs,
                        std::size_t reduction);
  FeatureMap stem(Ops& ops, const FeatureMap& pixels) const;

  std::vector<Convolution> stem_;
  std::vector<std::vector<Block>> stages_;
};

}  // namespace hushpage::ppocr
