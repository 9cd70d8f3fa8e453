#include "ops/ggml/lowering.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/fail.h"

namespace hushpage::ggml {
namespace {

// ggml_gelu reads a table of FP16 on the CPU. (1 + tanh u) / 2 is sigmoid(2 u).
Node gelu_tanh(Graph& g, Node x) {
  const float scale = 2 * std::sqrt(2 / std::numbers::pi_v<float>);
  Node factor = ggml_scale_bias(g, ggml_sqr(g, x), scale * 0.044715F, scale);
  return ggml_mul(g, ggml_sigmoid(g, ggml_mul(g, factor, x)), x);
}

Node activate(Graph& g, Node x, Activation activation) {
  switch (activation) {
    case Activation::gelu: return ggml_gelu_erf(g, x);
    case Activation::gelu_tanh: return gelu_tanh(g, x);
    // ggml_relu turns NaN into 0, and a damaged detector would then find nothing without an error.
    case Activation::relu: return ggml_mul(g, ggml_step(g, x), x);
    case Activation::sigmoid: return ggml_sigmoid(g, x);
    case Activation::silu: return ggml_silu(g, x);
    case Activation::none: break;
  }
  return x;
}

std::vector<Node> parts_of(const Lowering& at, Node matrix) {
  const std::size_t step = rows_per_part(extent(matrix, 0), at.recorded.largest_operand);
  const std::size_t rows = extent(matrix, 1);
  std::vector<Node> parts;
  for (std::size_t first = 0; first < rows; first += step)
    parts.push_back(at.g.view_rows(matrix, first, std::min(step, rows - first)));
  return parts;
}

Node multiply(const Lowering& at, Node x, Node weight) {
  std::vector<Node> parts = parts_of(at, weight);
  for (Node& part : parts) part = at.g.product(part, x);
  return at.g.join(parts, 0);
}

// For each row, the value at that index.
Node pick(Graph& g, Node matrix, Node indices) {
  const std::size_t rows = extent(matrix, 1);
  Node picked = ggml_get_rows(g, g.shaped(matrix, {1, extent(matrix, 0), rows}),
                              g.shaped(indices, {1, rows}));
  return g.shaped(picked, {1, rows});
}

}  // namespace

Node Lowering::operator()(const op::Linear& linear) const {
  Node x = multiply(*this, in[0], in[1]);
  if (in[2] != nullptr) x = ggml_add(g, x, in[2]);
  const bool is_fast_gelu = recorded.is_fast && linear.activation == Activation::gelu_tanh;
  x = is_fast_gelu ? ggml_gelu(g, x) : activate(g, x, linear.activation);
  if (in[3] != nullptr) x = ggml_mul(g, x, in[3]);
  return in[4] != nullptr ? ggml_add(g, x, in[4]) : x;
}

// On a GPU, ggml_norm takes the mean's square from the mean square, which cancels.
Node Lowering::operator()(const op::LayerNorm& norm) const {
  Node centred = ggml_sub(g, in[0], ggml_mean(g, in[0]));
  return ggml_add(g, ggml_mul(g, ggml_rms_norm(g, centred, norm.epsilon), in[1]), in[2]);
}

Node Lowering::operator()(const op::RmsNorm& norm) const {
  const std::size_t size = extent(in[1], 0);
  Node gain =
      norm.gain_offset == 0 ? in[1] : g.keep(ggml_scale_bias(g, in[1], 1, norm.gain_offset));
  Node heads = g.shaped(in[0], {size, shape.size() / size});
  return g.shaped(ggml_mul(g, ggml_rms_norm(g, heads, norm.epsilon), gain), extents_of(shape));
}

Node Lowering::operator()(const op::RotaryTable&) const {
  return g.shaped(tables[0], extents_of(shape));
}

Node Lowering::operator()(const op::Rotate& rotate) const {
  const std::size_t turned = extent(in[1], 0);
  const std::size_t half = turned / 2;
  auto& [own, other] = rotary_factors[in[1]];
  if (own == nullptr) {
    Node cosines = g.columns(in[1], 0, half);
    Node sines = g.columns(in[1], half, half);
    own = g.shaped(ggml_concat(g, cosines, cosines, 0), {turned, 1, shape.rows});
    other = g.shaped(ggml_concat(g, ggml_neg(g, sines), sines, 0), {turned, 1, shape.rows});
  }
  const std::size_t size = rotate.head_size;
  const std::size_t heads = shape.columns / size;
  const auto of_each_head = [&](std::size_t first, std::size_t count) {
    return g.shaped(g.columns(in[0], first, count, heads, size), {count, heads, shape.rows});
  };
  Node x = of_each_head(0, turned);
  Node exchanged = ggml_roll(g, x, static_cast<int>(half), 0, 0, 0);
  x = ggml_add(g, ggml_mul(g, exchanged, other), ggml_mul(g, x, own));
  if (turned < size) x = ggml_concat(g, x, of_each_head(turned, size - turned), 0);
  return g.shaped(x, extents_of(shape));
}

Node Lowering::operator()(const op::Gate& gate) const {
  return ggml_mul(g, in[0], activate(g, in[1], gate.activation));
}

Node Lowering::operator()(const op::Columns& slice) const {
  return g.columns(in[0], slice.first, slice.count, shape.columns / slice.count, slice.period);
}

Node Lowering::operator()(const op::Add&) const { return ggml_add(g, in[0], in[1]); }

Node Lowering::operator()(const op::GruStep&) const {
  const auto third = [&](Node gates, std::size_t index) {
    return g.columns(gates, index * shape.columns, shape.columns);
  };
  const auto gate = [&](std::size_t index) {
    return ggml_sigmoid(g, ggml_add(g, third(in[1], index), third(in[0], index)));
  };
  Node fresh = ggml_tanh(g, ggml_add(g, ggml_mul(g, gate(0), third(in[1], 2)), third(in[0], 2)));
  return ggml_add(g, ggml_mul(g, ggml_sub(g, in[2], fresh), gate(1)), fresh);
}

Node Lowering::operator()(const op::SpanSums& spans) const {
  const std::size_t starts = extent(in[0], 1);
  Node ends = g.shaped(ggml_get_rows(g, in[1], tables[0]), {shape.columns, spans.widths, starts});
  Node sums = ggml_add(g, ends, g.shaped(in[0], {shape.columns, 1, starts}));
  return g.shaped(activate(g, sums, Activation::relu), extents_of(shape));
}

Node Lowering::operator()(const op::Transpose&) const {
  return g.shaped(ggml_transpose(g, in[0]), extents_of(shape));
}

Node Lowering::operator()(const op::Gather&) const {
  std::vector<Node> parts = parts_of(*this, in[0]);
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = ggml_get_rows(g, parts[i], tables[i]);
  return parts.size() == 1 ? parts[0] : ggml_get_rows(g, g.join(parts, 1), tables[parts.size()]);
}

Node Lowering::operator()(const op::Concatenate&) const {
  std::vector<Node> parts(in.begin(), in.end());
  std::erase_if(parts, ggml_is_empty);
  return g.join(parts, 1);
}

Node Lowering::operator()(const op::Reshape&) const { return g.shaped(in[0], extents_of(shape)); }

// Among equals ggml_argmax takes any, so a second search finds the first of them.
Node Lowering::operator()(const op::GreedyToken&) const {
  Node raw = multiply(*this, in[0], in[1]);
  const auto count = static_cast<float>(extent(raw, 0));
  // On CUDA, a row without a finite score has the index -1.
  Node scores = ggml_clamp(g, raw, -1e30F, 1e30F);
  Node shortfalls = ggml_neg(g, ggml_sub(g, scores, pick(g, scores, ggml_argmax(g, scores))));
  Node ranks =
      ggml_add(g, ggml_scale(g, ggml_step(g, shortfalls), count), ggml_arange(g, 0, count, 1));
  Node first = pick(g, ranks, ggml_argmax(g, ggml_neg(g, ranks)));
  return ggml_concat(g, first, ggml_sum_rows(g, raw), 0);
}

Node Lowering::operator()(const op::OnPixels&) const {
  fail(ErrorCode::internal, "convolutions run only on the CPU");
}

}  // namespace hushpage::ggml
