#pragma once

#include "base/geometry.h"
#include "image/image.h"
#include "nn/convolution.h"

namespace hushpage::yunet {

struct Face {
  Box box;  ///< From the brow to the chin, in pixels.
  float score = 0;
};

/// YuNet, as libfacedetection has it. It finds upright faces of 10 to 300 pixels.
class FaceFinder {
 public:
  FaceFinder(const StoredTensors& tensors, std::shared_ptr<Ops> ops);

  /// The likeliest first.
  std::vector<Face> find(const Image& image, float least_score) const;

 private:
  struct Unit {
    Unit(const Weights& w, std::size_t inputs, std::size_t outputs);
    nn::FeatureMap operator()(Ops& ops, const nn::FeatureMap& x, Activation activation) const;

    nn::Convolution pointwise, depthwise;
  };
  struct Level {
    Unit lateral, is_face, is_object, box;
  };

  std::vector<Tensor> run(const nn::FeatureMap& pixels) const;

  std::shared_ptr<Ops> ops_;
  nn::Convolution first_;
  std::vector<std::vector<Unit>> stages_;
  std::vector<Level> levels_;  // The coarsest first.
};

}  // namespace hushpage::yunet
