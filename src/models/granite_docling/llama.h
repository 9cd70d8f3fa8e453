#pragma once

// The Llama decoder.

#include <vector>

#include "models/granite_docling/config.h"
#include "nn/layers.h"

namespace hushpage::granite_docling {

/// Where each row of a pass belongs.
struct RowPlaces {
  Tensor sequences, positions, rotary_table;
};

struct DecoderLayer {
  DecoderLayer(const Weights& w, const TextConfig& config, std::size_t layer_index);
  Tensor operator()(Ops& ops, Tensor x, const RowPlaces& places) const;

  nn::RmsNorm attention_norm, mlp_norm;
  nn::Linear query, key, value, out;
  nn::GatedMlp mlp;
  Heads heads;
  std::size_t index;
};

struct Llama {
  /// `w` is the checkpoint's root.
  Llama(const Weights& w, const TextConfig& text_config);

  RowPlaces place(Ops& ops, const Tensor& sequences, const Tensor& positions) const;
  /// From embedded rows to hidden states, before the final norm. Extends the pass's cache.
  Tensor operator()(Ops& ops, Tensor x, const RowPlaces& places) const;
  Tensor next_tokens(Ops& ops, const Tensor& hidden) const;
  CacheShape cache_shape(std::size_t sequences) const;

  TextConfig config;
  Tensor embeddings, head;
  std::vector<DecoderLayer> layers;
  nn::RmsNorm final_norm;
};

}  // namespace hushpage::granite_docling
