#include "models/granite_docling/vision.h"

#include <numeric>

namespace hushpage::granite_docling {

using nn::Bias;

PatchEmbeddings::PatchEmbeddings(Ops& ops, const Weights& w, const VisionConfig& config)
    : weight(w["patch_embedding"].bind("weight", {config.width, 3, config.patch, config.patch})),
      bias(w["patch_embedding"].bind("bias", {config.width})),
      positions(w["position_embedding"].bind("weight", {config.grid * config.grid, config.width})) {
  std::vector<std::int32_t> ids(positions.rows());
  std::iota(ids.begin(), ids.end(), 0);
  position_ids = ops.upload_integers(ids);
}

Tensor PatchEmbeddings::operator()(Ops& ops, const Tensor& patches) const {
  return ops.linear(patches, weight, bias, {.residual = ops.gather(positions, position_ids)});
}

EncoderLayer::EncoderLayer(const Weights& w, const VisionConfig& config)
    : norm1(w["layer_norm1"], config.width, config.epsilon),
      norm2(w["layer_norm2"], config.width, config.epsilon),
      query(w["self_attn.q_proj"], config.width, config.width, Bias::present),
      key(w["self_attn.k_proj"], config.width, config.width, Bias::present),
      value(w["self_attn.v_proj"], config.width, config.width, Bias::present),
      out(w["self_attn.out_proj"], config.width, config.width, Bias::present),
      fc1(w["mlp.fc1"], config.width, config.mlp_width, Bias::present),
      fc2(w["mlp.fc2"], config.mlp_width, config.width, Bias::present),
      heads(config.heads) {}

Tensor EncoderLayer::operator()(Ops& ops, Tensor x, Precision precision) const {
  Tensor h = norm1(ops, x);
  h = ops.attention(query(ops, h, {}, precision), key(ops, h, {}, precision),
                    value(ops, h, {}, precision), heads);
  x = out(ops, h, {.residual = x}, precision);
  h = fc1(ops, norm2(ops, x), {.activation = Activation::gelu_tanh}, precision);
  return fc2(ops, h, {.residual = x}, precision);
}

Connector::Connector(Ops& ops, const Weights& w, const VisionConfig& config, std::size_t text_width)
    : projection(w["modality_projection.proj"], config.width * config.shuffle * config.shuffle,
                 text_width, Bias::absent) {
  std::vector<std::int32_t> order;
  for (std::size_t top = 0; top < config.grid; top += config.shuffle) {
    for (std::size_t left = 0; left < config.grid; left += config.shuffle) {
      for (std::size_t y = top; y < top + config.shuffle; ++y) {
        for (std::size_t x = left; x < left + config.shuffle; ++x) {
          order.push_back(static_cast<std::int32_t>(y * config.grid + x));
        }
      }
    }
  }
  shuffled_order = ops.upload_integers(order);
}

Tensor Connector::operator()(Ops& ops, const Tensor& x) const {
  return projection(ops, ops.reshape(ops.gather(x, shuffled_order), projection.weight.columns()));
}

VisionTower::VisionTower(Ops& ops, const Weights& w, const VisionConfig& config,
                         std::size_t text_width)
    : embeddings(ops, w["vision_model.embeddings"], config),
      final_norm(w["vision_model.post_layernorm"], config.width, config.epsilon),
      connector(ops, w["connector"], config, text_width) {
  for (std::size_t i = 0; i < config.layers; ++i) {
    layers.emplace_back(w["vision_model.encoder.layers"][i], config);
  }
}

Tensor VisionTower::operator()(Ops& ops, const Tensor& patches, Precision precision) const {
  Tensor x = embeddings(ops, patches);
  for (const EncoderLayer& layer : layers) x = layer(ops, std::move(x), precision);
  return connector(ops, final_norm(ops, x));
}

}  // namespace hushpage::granite_docling
