#include "ops/ops.h"

#include <algorithm>

#include "base/fail.h"

namespace hushpage {
namespace {

void expect(const char* operation, const char* operand, const Tensor& tensor, Shape shape,
            ElementType type = ElementType::f32) {
  if (!tensor) fail(ErrorCode::internal, operation, ": ", operand, " is missing");
  if (tensor.shape() != shape) {
    fail(ErrorCode::internal, operation, ": ", operand, " is ", tensor.shape(), ", not ", shape);
  }
  if (tensor.type() != type)
    fail(ErrorCode::internal, operation, ": ", operand, " has a wrong type");
}

void expect_weight(const char* operation, const char* operand, const Tensor& tensor, Shape shape) {
  expect(operation, operand, tensor, shape,
         tensor.type() == ElementType::i32 ? ElementType::f32 : tensor.type());
}

void expect_divisible(const char* operation, std::size_t value, std::size_t unit) {
  if (unit == 0 || value % unit != 0) {
    fail(ErrorCode::internal, operation, ": ", value, " is not a multiple of ", unit);
  }
}

void expect_heads(const char* operation, const Tensor& queries, const Tensor& keys,
                  const Tensor& values, Heads heads) {
  expect_divisible(operation, heads.queries, heads.keys);
  expect(operation, "queries", queries, {queries.rows(), heads.queries * heads.size});
  expect(operation, "keys", keys, {queries.rows(), heads.keys * heads.size});
  expect(operation, "values", values, keys.shape());
}

void expect_filter(const char* operation, const Tensor& x, const Sweep& sweep, const Tensor& bias,
                   const Tensor& residual, Shape result) {
  expect(operation, "x", x, {sweep.from.size(), x.columns()});
  if (bias) expect(operation, "bias", bias, {1, result.columns});
  if (residual) expect(operation, "residual", residual, result);
}

}  // namespace

Tensor Ops::upload_floats(std::span<const float> values, std::size_t columns) {
  expect_divisible("upload", values.size(), columns);
  return upload({values.data(), {values.size() / columns, columns}, ElementType::f32});
}

Tensor Ops::upload_integers(std::span<const std::int32_t> values) {
  return upload({values.data(), {values.size(), 1}, ElementType::i32});
}

std::vector<float> Ops::read_floats(const Tensor& tensor) {
  expect("read", "the tensor", tensor, tensor.shape());
  std::vector<float> values(tensor.shape().size());
  read(tensor, values.data());
  return values;
}

std::vector<std::int32_t> Ops::read_integers(const Tensor& tensor) {
  expect("read", "the tensor", tensor, tensor.shape(), ElementType::i32);
  std::vector<std::int32_t> values(tensor.shape().size());
  read(tensor, values.data());
  return values;
}

Tensor Ops::linear(const Tensor& x, const Tensor& weight, const Tensor& bias,
                   const Epilogue& epilogue, Precision precision) {
  const Shape result{x.rows(), weight.rows()};
  expect("linear", "x", x, x.shape());
  expect_weight("linear", "weight", weight, {weight.rows(), x.columns()});
  if (bias) expect_weight("linear", "bias", bias, {1, result.columns});
  if (epilogue.multiplier) expect("linear", "multiplier", epilogue.multiplier, result);
  if (epilogue.residual) expect("linear", "residual", epilogue.residual, result);
  return apply({op::Linear{epilogue.activation, precision},
                {x, weight, bias, epilogue.multiplier, epilogue.residual},
                result});
}

Tensor Ops::layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, float epsilon) {
  expect("layer_norm", "x", x, x.shape());
  expect_weight("layer_norm", "weight", weight, {1, x.columns()});
  expect_weight("layer_norm", "bias", bias, {1, x.columns()});
  return apply({op::LayerNorm{epsilon}, {x, weight, bias}, x.shape()});
}

Tensor Ops::rms_norm(const Tensor& x, const Tensor& weight, float epsilon, float gain_offset) {
  expect("rms_norm", "x", x, x.shape());
  expect_weight("rms_norm", "weight", weight, {1, weight.columns()});
  expect_divisible("rms_norm", x.columns(), weight.columns());
  return apply({op::RmsNorm{epsilon, gain_offset}, {x, weight}, x.shape()});
}

Tensor Ops::rotary_table(const Tensor& positions, std::size_t size, float theta) {
  expect("rotary_table", "positions", positions, {positions.rows(), 1}, ElementType::i32);
  expect_divisible("rotary_table", size, 2);
  return apply({op::RotaryTable{theta}, {positions}, {positions.rows(), size}});
}

Tensor Ops::rotate(const Tensor& x, const Tensor& table, std::size_t head_size) {
  head_size = std::max(head_size, table.columns());
  expect("rotate", "x", x, x.shape());
  expect("rotate", "table", table, {x.rows(), table.columns()});
  expect_divisible("rotate", x.columns(), head_size);
  expect_divisible("rotate", table.columns(), 2);
  return apply({op::Rotate{head_size}, {x, table}, x.shape()});
}

Tensor Ops::attention(const Tensor& queries, const Tensor& keys, const Tensor& values, Heads heads,
                      const Tensor& lengths) {
  expect_heads("attention", queries, keys, values, heads);
  if (lengths) expect("attention", "lengths", lengths, {lengths.rows(), 1}, ElementType::i32);
  return apply({op::Attention{heads}, {queries, keys, values, lengths}, queries.shape()});
}

Tensor Ops::disentangled_attention(const Tensor& queries, const Tensor& keys, const Tensor& values,
                                   Heads heads, const RelativePositions& positions,
                                   const Tensor& lengths) {
  const char* name = "disentangled_attention";
  expect_heads(name, queries, keys, values, heads);
  expect(name, "keys", keys, queries.shape());
  expect(name, "position keys", positions.keys, {positions.keys.rows(), keys.columns()});
  expect(name, "position queries", positions.queries, positions.keys.shape());
  expect(name, "buckets", positions.buckets, {2 * queries.rows() - 1, 1}, ElementType::i32);
  if (lengths) expect(name, "lengths", lengths, {lengths.rows(), 1}, ElementType::i32);
  return apply(
      {op::DisentangledAttention{heads},
       {queries, keys, values, positions.queries, positions.keys, positions.buckets, lengths},
       queries.shape()});
}

Tensor Ops::cached_attention(const Tensor& queries, const Tensor& keys, const Tensor& values,
                             Heads heads, std::size_t layer, const Tensor& sequences,
                             const Tensor& positions) {
  expect_heads("cached_attention", queries, keys, values, heads);
  expect("cached_attention", "sequences", sequences, {queries.rows(), 1}, ElementType::i32);
  expect("cached_attention", "positions", positions, {queries.rows(), 1}, ElementType::i32);
  return apply({op::CachedAttention{heads, layer},
                {queries, keys, values, sequences, positions},
                queries.shape()});
}

Tensor Ops::short_convolution(const Tensor& x, const Tensor& taps, std::size_t layer,
                              const Tensor& sequences) {
  expect("short_convolution", "x", x, x.shape());
  expect("short_convolution", "taps", taps, {taps.rows(), x.columns()});
  expect("short_convolution", "sequences", sequences, {x.rows(), 1}, ElementType::i32);
  return apply({op::ShortConvolution{layer}, {x, taps, sequences}, x.shape()});
}

Tensor Ops::gated_delta(const Tensor& x, const DeltaGates& gates, DeltaHeads heads,
                        std::size_t layer, const Tensor& sequences) {
  expect_divisible("gated_delta", heads.values, heads.keys);
  expect("gated_delta", "x", x, {x.rows(), heads.columns()});
  expect("gated_delta", "decay", gates.decay, {x.rows(), heads.values});
  expect("gated_delta", "strength", gates.strength, gates.decay.shape());
  expect_weight("gated_delta", "a_log", gates.a_log, {1, heads.values});
  expect_weight("gated_delta", "dt_bias", gates.dt_bias, {1, heads.values});
  expect("gated_delta", "sequences", sequences, {x.rows(), 1}, ElementType::i32);
  return apply({op::GatedDelta{heads, layer},
                {x, gates.decay, gates.strength, gates.a_log, gates.dt_bias, sequences},
                {x.rows(), heads.values * heads.value_size}});
}

Tensor Ops::gate(const Tensor& x, const Tensor& gates, Activation activation) {
  expect("gate", "x", x, x.shape());
  expect("gate", "gates", gates, x.shape());
  return apply({op::Gate{activation}, {x, gates}, x.shape()});
}

Tensor Ops::columns(const Tensor& x, std::size_t first, std::size_t count, std::size_t period) {
  expect("columns", "x", x, x.shape());
  expect_divisible("columns", x.columns(), period);
  if (first + count > period)
    fail(ErrorCode::internal, "columns: ", first + count, " is past ", period);
  return apply({op::Columns{first, count, period}, {x}, {x.rows(), x.columns() / period * count}});
}

Tensor Ops::add(const Tensor& a, const Tensor& b) {
  expect("add", "a", a, a.shape());
  expect("add", "b", b, a.shape());
  return apply({op::Add{}, {a, b}, a.shape()});
}

Tensor Ops::gru_step(const Tensor& input_gates, const Tensor& hidden_gates, const Tensor& state) {
  expect("gru_step", "state", state, state.shape());
  expect("gru_step", "input gates", input_gates, {1, 3 * state.columns()});
  expect("gru_step", "hidden gates", hidden_gates, {state.rows(), 3 * state.columns()});
  return apply({op::GruStep{}, {input_gates, hidden_gates, state}, state.shape()});
}

Tensor Ops::span_sums(const Tensor& starts, const Tensor& ends, std::size_t widths) {
  expect("span_sums", "starts", starts, starts.shape());
  expect("span_sums", "ends", ends, starts.shape());
  return apply({op::SpanSums{widths}, {starts, ends}, {starts.rows() * widths, starts.columns()}});
}

Tensor Ops::transpose(const Tensor& x) {
  expect_weight("transpose", "x", x, x.shape());
  return apply({op::Transpose{}, {x}, {x.columns(), x.rows()}});
}

Tensor Ops::gather(const Tensor& table, const Tensor& rows) {
  expect_weight("gather", "table", table, table.shape());
  expect("gather", "rows", rows, {rows.rows(), 1}, ElementType::i32);
  return apply({op::Gather{}, {table, rows}, {rows.rows(), table.columns()}});
}

Tensor Ops::concatenate(std::span<const Tensor> parts) {
  if (parts.empty()) fail(ErrorCode::internal, "concatenate: there are no parts");
  Shape result{0, parts.front().columns()};
  for (const Tensor& part : parts) {
    expect("concatenate", "a part", part, {part.rows(), result.columns});
    result.rows += part.rows();
  }
  return apply({op::Concatenate{}, {parts.begin(), parts.end()}, result});
}

Tensor Ops::reshape(const Tensor& x, std::size_t columns) {
  expect("reshape", "x", x, x.shape());
  expect_divisible("reshape", x.shape().size(), columns);
  return apply({op::Reshape{}, {x}, {x.shape().size() / columns, columns}});
}

Tensor Ops::greedy_token(const Tensor& hidden, const Tensor& head) {
  expect("greedy_token", "hidden", hidden, hidden.shape());
  expect_weight("greedy_token", "head", head, {head.rows(), hidden.columns()});
  return apply({op::GreedyToken{}, {hidden, head}, {hidden.rows(), 1}, ElementType::i32});
}

Tensor Ops::convolve(const Tensor& x, const Sweep& sweep, const Tensor& weight, const Tensor& bias,
                     Activation activation, const Tensor& residual) {
  const Shape result{sweep.to().size(), weight.rows()};
  expect_filter("convolve", x, sweep, bias, residual, result);
  expect("convolve", "weight", weight, {weight.rows(), sweep.window.size() * x.columns()});
  return apply({op::Convolve{{}, sweep, activation}, {x, weight, bias, residual}, result});
}

Tensor Ops::depthwise(const Tensor& x, const Sweep& sweep, const Tensor& weight, const Tensor& bias,
                      Activation activation, const Tensor& residual) {
  const Shape result{sweep.to().size(), x.columns()};
  expect_filter("depthwise", x, sweep, bias, residual, result);
  expect("depthwise", "weight", weight, {sweep.window.size(), x.columns()});
  return apply({op::Depthwise{{}, sweep, activation}, {x, weight, bias, residual}, result});
}

Tensor Ops::pool(const Tensor& x, const Sweep& sweep, Pooling pooling) {
  expect("pool", "x", x, {sweep.from.size(), x.columns()});
  return apply({op::Pool{{}, sweep, pooling}, {x}, {sweep.to().size(), x.columns()}});
}

Tensor Ops::enlarge(const Tensor& x, Sides from, std::size_t factor, const Tensor& addend) {
  const Shape result{from.size() * factor * factor, x.columns()};
  expect("enlarge", "x", x, {from.size(), x.columns()});
  if (addend) expect("enlarge", "addend", addend, result);
  return apply({op::Enlarge{{}, from, factor}, {x, addend}, result});
}

Tensor Ops::excite(const Tensor& x, const Tensor& gates, float slope, float base) {
  expect("excite", "x", x, x.shape());
  expect("excite", "gates", gates, {1, x.columns()});
  return apply({op::Excite{{}, slope, base}, {x, gates}, x.shape()});
}

Tensor Ops::join_columns(std::span<const Tensor> parts) {
  Shape result{parts.empty() ? 0 : parts[0].rows(), 0};
  for (const Tensor& part : parts) {
    expect("join_columns", "a part", part, {result.rows, part.columns()});
    result.columns += part.columns();
  }
  return apply({op::JoinColumns{}, {parts.begin(), parts.end()}, result});
}

}  // namespace hushpage
