#include "models/qwen3_5/language_model.h"

#include <algorithm>

#include "base/fail.h"

namespace hushpage::qwen3_5 {
namespace {

constexpr nn::Bias kNoBias = nn::Bias::absent;
// Every norm but DeltaNet's own scales by 1 + w.
constexpr float kGainOffset = 1;

}  // namespace

GatedAttention::GatedAttention(const Weights& w, const TextConfig& config, std::size_t cache_layer)
    : heads(config.heads),
      layer(cache_layer),
      query_and_gate(w["q_proj"], config.width, 2 * heads.queries * heads.size, kNoBias),
      key(w["k_proj"], config.width, heads.keys * heads.size, kNoBias),
      value(w["v_proj"], config.width, heads.keys * heads.size, kNoBias),
      out(w["o_proj"], heads.queries * heads.size, config.width, kNoBias),
      query_norm(w["q_norm"], heads.size, config.epsilon, kGainOffset),
      key_norm(w["k_norm"], heads.size, config.epsilon, kGainOffset) {}

Tensor GatedAttention::operator()(Ops& ops, const Tensor& x, const RowPlaces& places,
                                  const Tensor& residual) const {
  const Tensor both = query_and_gate(ops, x);
  const auto half_of_each_head = [&](std::size_t index) {
    return ops.columns(both, index * heads.size, heads.size, 2 * heads.size);
  };
  const Tensor queries =
      ops.rotate(query_norm(ops, half_of_each_head(0)), places.rotary_table, heads.size);
  const Tensor keys = ops.rotate(key_norm(ops, key(ops, x)), places.rotary_table, heads.size);
  const Tensor attended = ops.cached_attention(queries, keys, value(ops, x), heads, layer,
                                               places.sequences, places.positions);
  return out(ops, ops.gate(attended, half_of_each_head(1), Activation::sigmoid),
             {.residual = residual});
}

GatedDeltaNet::GatedDeltaNet(Ops& ops, const Weights& w, const TextConfig& config,
                             std::size_t cache_layer)
    : heads(config.delta_heads),
      layer(cache_layer),
      qkv(w["in_proj_qkv"], config.width, heads.columns(), kNoBias),
      gate(w["in_proj_z"], config.width, heads.values * heads.value_size, kNoBias),
      decay(w["in_proj_a"], config.width, heads.values, kNoBias),
      strength(w["in_proj_b"], config.width, heads.values, kNoBias),
      out(w["out_proj"], heads.values * heads.value_size, config.width, kNoBias),
      a_log(w.bind("A_log", {heads.values})),
      dt_bias(w.bind("dt_bias", {heads.values})),
      norm(w["norm"], heads.value_size, config.epsilon) {
  const Tensor by_column =
      w["conv1d"].bind("weight", {heads.columns(), 1, config.convolution_taps});
  taps = ops.run({concat("qwen taps.", layer)},
                 [&](std::span<const Tensor>) { return std::vector{ops.transpose(by_column)}; })[0];
}

Tensor GatedDeltaNet::operator()(Ops& ops, const Tensor& x, const RowPlaces& places,
                                 const Tensor& residual) const {
  const Tensor mixed = ops.short_convolution(qkv(ops, x), taps, layer, places.sequences);
  const Tensor read = ops.gated_delta(mixed, {decay(ops, x), strength(ops, x), a_log, dt_bias},
                                      heads, layer, places.sequences);
  return out(ops, gate(ops, x, {.activation = Activation::silu, .multiplier = norm(ops, read)}),
             {.residual = residual});
}

LanguageModel::LanguageModel(Ops& ops, const Weights& w, const TextConfig& text_config)
    : config(text_config),
      embeddings(
          w["model.language_model.embed_tokens"].bind("weight", {config.vocabulary, config.width})),
      head(config.tied_head ? embeddings
                            : w["lm_head"].bind("weight", {config.vocabulary, config.width})),
      final_norm(w["model.language_model.norm"], config.width, config.epsilon, kGainOffset) {
  std::size_t recurrent = 0;
  for (std::size_t i = 0; i < config.is_recurrent.size(); ++i) {
    const Weights layer = w["model.language_model.layers"][i];
    using Mixer = decltype(DecoderLayer::mixer);
    layers.push_back(
        {{layer["input_layernorm"], config.width, config.epsilon, kGainOffset},
         {layer["post_attention_layernorm"], config.width, config.epsilon, kGainOffset},
         config.is_recurrent[i]
             ? Mixer(GatedDeltaNet(ops, layer["linear_attn"], config, recurrent++))
             : Mixer(GatedAttention(layer["self_attn"], config, i - recurrent)),
         {layer["mlp"], config.width, config.mlp_width}});
  }
}

Tensor LanguageModel::operator()(Ops& ops, Tensor x, const RowPlaces& places) const {
  for (const DecoderLayer& layer : layers) {
    x = std::visit([&](const auto& mix) { return mix(ops, layer.mixer_norm(ops, x), places, x); },
                   layer.mixer);
    x = layer.mlp(ops, layer.mlp_norm(ops, x), x);
  }
  return x;
}

CacheShape LanguageModel::cache_shape(std::size_t sequences) const {
  const auto recurrent = static_cast<std::size_t>(
      std::count(config.is_recurrent.begin(), config.is_recurrent.end(), true));
  return {layers.size() - recurrent, config.heads,           sequences, config.positions, recurrent,
          config.delta_heads,        config.convolution_taps};
}

}  // namespace hushpage::qwen3_5
