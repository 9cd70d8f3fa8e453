#pragma once

#include <optional>

#include "nn/weights.h"

namespace hushpage::nn {

/// A picture within a network.
struct FeatureMap {
  Tensor values;
  Sides grid;
};

struct Filter {
  enum class Kind {
    dense,
    depthwise,
    /// With a stride as large as its window. The result keeps the input's grid, and each row holds
    /// the pixels of one window in turn.
    transposed,
  };
  std::size_t inputs = 0, outputs = 0;
  Sides window, stride;
  Kind kind = Kind::dense;
};

/// PyTorch's Conv2d or ConvTranspose2d, with the BatchNorm2d that follows it folded in.
class Convolution {
 public:
  Convolution(const Weights& w, const Filter& filter, const std::optional<Weights>& norm = {});

  FeatureMap operator()(Ops& ops, const FeatureMap& x, Activation activation = Activation::none,
                        const Tensor& residual = {}) const;

 private:
  Filter filter_;
  Tensor weight_, bias_;
};

FeatureMap pool(Ops& ops, const FeatureMap& x, Sides window, Sides stride, Pooling pooling);
FeatureMap enlarge(Ops& ops, const FeatureMap& x, std::size_t factor, const Tensor& addend = {});

/// Runs `body` as a pass of `network`, and gives the values of its results.
std::vector<std::vector<float>> run_on_pixels(
    Ops& ops, std::string_view network, std::span<const float> pixels, Sides grid,
    const std::function<std::vector<Tensor>(const FeatureMap&)>& body);

}  // namespace hushpage::nn
