#pragma once

// Each of our operations in ggml's. Every result is FP32.

#include <map>

#include "ops/ggml/tables.h"

namespace hushpage::ggml {

/// Adds one operation to a graph, and returns its result.
struct Lowering {
  Graph& g;
  const RecordedPass& recorded;
  std::span<const Node> in;      ///< Null for integers, and for an absent operand.
  std::span<const Node> tables;  ///< From the operation's first on.
  Shape shape;
  /// For each rotary table, what multiplies a head and what multiplies its exchanged halves.
  std::map<Node, std::pair<Node, Node>>& rotary_factors;

  // In lowering.cc.
  Node operator()(const op::Linear& linear) const;
  Node operator()(const op::LayerNorm& norm) const;
  Node operator()(const op::RmsNorm& norm) const;
  Node operator()(const op::RotaryTable&) const;
  Node operator()(const op::Rotate& rotate) const;
  Node operator()(const op::Gate& gate) const;
  Node operator()(const op::Columns& slice) const;
  Node operator()(const op::Add&) const;
  Node operator()(const op::GruStep&) const;
  Node operator()(const op::SpanSums& spans) const;
  Node operator()(const op::Transpose&) const;
  Node operator()(const op::Gather&) const;
  Node operator()(const op::Concatenate&) const;
  Node operator()(const op::Reshape&) const;
  /// Two floats a row: the token, and the sum of the scores, to show whether all were finite.
  Node operator()(const op::GreedyToken&) const;
  Node operator()(const op::OnPixels&) const;

  // In lower_attention.cc.
  Node operator()(const op::Attention& attention) const;
  Node operator()(const op::DisentangledAttention& attention) const;
  Node operator()(const op::CachedAttention& attention) const;

  // In lower_recurrent.cc.
  Node operator()(const op::ShortConvolution& convolution) const;
  Node operator()(const op::GatedDelta& delta) const;
};

}  // namespace hushpage::ggml
