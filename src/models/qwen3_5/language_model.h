#pragma once

// Qwen3.5's decoder: three layers of Gated DeltaNet to each of gated attention.

#include <variant>
#include <vector>

#include "models/qwen3_5/config.h"
#include "nn/layers.h"

namespace hushpage::qwen3_5 {

/// Where each row of a pass belongs. `positions` are places in the cache, not M-RoPE's.
struct RowPlaces {
  Tensor sequences, positions, rotary_table;
};

struct GatedAttention {
  GatedAttention(const Weights& w, const TextConfig& config, std::size_t cache_layer);
  Tensor operator()(Ops& ops, const Tensor& x, const RowPlaces& places,
                    const Tensor& residual) const;

  Heads heads;
  std::size_t layer;
  nn::Linear query_and_gate, key, value, out;
  nn::RmsNorm query_norm, key_norm;
};

struct GatedDeltaNet {
  GatedDeltaNet(Ops& ops, const Weights& w, const TextConfig& config, std::size_t cache_layer);
  Tensor operator()(Ops& ops, const Tensor& x, const RowPlaces& places,
                    const Tensor& residual) const;

  DeltaHeads heads;
  std::size_t layer;
  nn::Linear qkv, gate, decay, strength, out;
  Tensor a_log, dt_bias, taps;
  nn::RmsNorm norm;
};

struct DecoderLayer {
  nn::RmsNorm mixer_norm, mlp_norm;
  std::variant<GatedAttention, GatedDeltaNet> mixer;
  nn::GatedMlp mlp;
};

struct LanguageModel {
  /// `w` is the checkpoint's root.
  LanguageModel(Ops& ops, const Weights& w, const TextConfig& text_config);

  /// From embedded rows to hidden states, before the final norm. Extends the pass's cache.
  Tensor operator()(Ops& ops, Tensor x, const RowPlaces& places) const;
  CacheShape cache_shape(std::size_t sequences) const;

  TextConfig config;
  Tensor embeddings, head;
  std::vector<DecoderLayer> layers;
  nn::RmsNorm final_norm;
};

}  // namespace hushpage::qwen3_5
