#pragma once

#include <vector>

#include "hushpage/progress.h"
#include "models/qwen3_5/config.h"
#include "nn/layers.h"

namespace hushpage::qwen3_5 {

struct VisionBlock {
  VisionBlock(const Weights& w, const VisionConfig& config);
  Tensor operator()(Ops& ops, const Tensor& x, const Tensor& rotary_table) const;

  Heads heads;
  nn::LayerNorm attention_norm, mlp_norm;
  nn::Linear qkv, out, up, down;
};

class VisionTower {
 public:
  VisionTower(Ops& ops, const Weights& w, const VisionConfig& config, std::size_t text_width);

  /// A row for each token of the image.
  Tensor operator()(Patches patches, const Observer& observer) const;

 private:
  std::vector<float> resampled_positions(Canvas canvas) const;
  std::vector<float> rotary_table(Canvas canvas) const;

  Ops& ops_;
  VisionConfig config_;
  Tensor patch_weight_, patch_bias_;
  std::vector<float> positions_;  // On the host, where they are resampled.
  std::vector<VisionBlock> blocks_;
  nn::LayerNorm merger_norm_;
  nn::Linear merger_up_, merger_down_;
};

}  // namespace hushpage::qwen3_5
