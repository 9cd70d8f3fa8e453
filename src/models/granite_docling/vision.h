#pragma once

// The SigLIP vision tower, and the connector that turns its patches into image tokens.

#include <vector>

#include "models/granite_docling/config.h"
#include "nn/layers.h"

namespace hushpage::granite_docling {

/// The patch convolution is a linear layer, since patches do not overlap.
struct PatchEmbeddings {
  PatchEmbeddings(Ops& ops, const Weights& w, const VisionConfig& config);
  Tensor operator()(Ops& ops, const Tensor& patches) const;

  Tensor weight, bias, positions, position_ids;
};

struct EncoderLayer {
  EncoderLayer(const Weights& w, const VisionConfig& config);
  Tensor operator()(Ops& ops, Tensor x, Precision precision) const;

  nn::LayerNorm norm1, norm2;
  nn::Linear query, key, value, out, fc1, fc2;
  Heads heads;
};

/// Joins each square of patches into one row, and projects it to the decoder's width.
struct Connector {
  Connector(Ops& ops, const Weights& w, const VisionConfig& config, std::size_t text_width);
  Tensor operator()(Ops& ops, const Tensor& x) const;

  nn::Linear projection;
  Tensor shuffled_order;
};

struct VisionTower {
  /// `w` is scoped to "model".
  VisionTower(Ops& ops, const Weights& w, const VisionConfig& config, std::size_t text_width);
  /// From one tile's patches to its image tokens. The precision is that of all layers: measured one
  /// by one, each adds about the same error, so none is worth keeping finer than the others.
  Tensor operator()(Ops& ops, const Tensor& patches, Precision precision = Precision::fine) const;

  PatchEmbeddings embeddings;
  std::vector<EncoderLayer> layers;
  nn::LayerNorm final_norm;
  Connector connector;
};

}  // namespace hushpage::granite_docling
