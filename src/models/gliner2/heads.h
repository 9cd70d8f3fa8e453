#pragma once

// What GLiNER2 puts on top of its encoder.

#include <span>
#include <vector>

#include "nn/layers.h"

namespace hushpage::gliner2 {

/// Linear, ReLU, linear. `second` names the last in its Sequential.
struct Mlp {
  Mlp(const Weights& w, std::size_t inputs, std::size_t hidden, std::size_t outputs,
      std::size_t second);
  Tensor operator()(Ops& ops, const Tensor& x, Activation then = Activation::none) const {
    return down(ops, up(ops, x, {.activation = Activation::relu}), {.activation = then});
  }

  nn::Linear up, down;
};

/// Turns each label into a query for every step, that is, for every record or relation.
struct CountEmbedding {
  static constexpr std::size_t kSteps = 20;
  CountEmbedding(Ops& ops, const Weights& w, std::size_t width);

  /// A tensor per step, with a row for each of the `rows` of `states`.
  std::vector<Tensor> queries(Ops& ops, const Tensor& states, std::span<const std::int32_t> rows,
                              std::size_t steps) const;

  Tensor hidden_weight, hidden_bias;
  Mlp projector;
  Tensor input_gates;  ///< A row per step: no text changes them.
};

/// Scores every span against every query without building the spans' vectors: `out_project`'s first
/// layer is split into a start's and an end's share, and its last is folded into the queries.
struct SpanHead {
  SpanHead(Ops& ops, const Weights& w, std::size_t width, std::size_t span_widths);

  /// A row for each width of each of the `words` of `states`, and a column per query.
  Tensor logits(Ops& ops, const Tensor& states, std::span<const std::int32_t> words,
                std::span<const Tensor> queries) const;

  std::size_t widths;
  Mlp project_start, project_end;
  Tensor first_bias, last_bias;
  Tensor start_share, end_share, last_transposed;
};

}  // namespace hushpage::gliner2
