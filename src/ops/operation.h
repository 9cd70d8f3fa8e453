#pragma once

// Operations as data, so that an implementation of Ops can run one at once or record it.
// ops.h says what each computes.

#include <cstddef>
#include <variant>
#include <vector>

#include "base/arithmetic.h"
#include "ops/tensor.h"

namespace hushpage {

enum class Activation { none, gelu, gelu_tanh, relu, sigmoid, silu };

/// How far an operation may round its factors with Compute::is_fast. Without, it does not.
enum class Precision {
  fine,  ///< To about 12 bits.
  /// To 8 bits, where a model was measured to bear it. What the rows share is set apart first, so
  /// they must all be of one input.
  coarse,
  coarse_by_row,  ///< The same, but each row alone, which loses more.
};

/// Query head h uses key and value head h / (queries / keys).
struct Heads {
  std::size_t queries = 0;
  std::size_t keys = 0;
  std::size_t size = 0;

  bool operator==(const Heads&) const = default;
};

/// Of a Gated DeltaNet. Value head h uses key head h / (values / keys).
struct DeltaHeads {
  std::size_t keys = 0, key_size = 0;
  std::size_t values = 0, value_size = 0;

  /// Of a row of queries, keys and values side by side.
  std::size_t columns() const { return 2 * keys * key_size + values * value_size; }
  bool operator==(const DeltaHeads&) const = default;
};

/// A picture's pixels are the rows of a tensor, in reading order. Its channels are the columns.
struct Sides {
  std::size_t height = 1, width = 1;

  std::size_t size() const { return height * width; }
  bool operator==(const Sides&) const = default;
};

/// A window that moves over a picture. Where its places overlap it is centred on each pixel, and
/// so reaches over the edges.
struct Sweep {
  Sides from, window, stride;

  Sides to() const {
    return {divide_up(from.height, stride.height), divide_up(from.width, stride.width)};
  }
  /// How far the first window starts above and left of the picture.
  Sides margin() const {
    return window == stride ? Sides{0, 0} : Sides{(window.height - 1) / 2, (window.width - 1) / 2};
  }
};

enum class Pooling { largest, mean };

// Each comment lists the operands in order; those in brackets may be absent.
namespace op {

struct Linear {  // x, weight, [bias], [multiplier], [residual]
  Activation activation;
  Precision precision;
};
struct LayerNorm {  // x, weight, bias
  float epsilon;
};
struct RmsNorm {  // x, weight
  float epsilon;
  float gain_offset;
};
struct RotaryTable {  // positions
  float theta;
};
struct Rotate {  // x, table
  std::size_t head_size;
};
struct Attention {  // queries, keys, values, [lengths]
  Heads heads;
};
// queries, keys, values, position queries, position keys, buckets, [lengths]
struct DisentangledAttention {
  Heads heads;
};
struct CachedAttention {  // queries, keys, values, sequences, positions
  Heads heads;
  std::size_t layer;
};
struct ShortConvolution {  // x, taps, sequences
  std::size_t layer;
};
struct GatedDelta {  // x, decay logits, strength logits, A_log, dt_bias, sequences
  DeltaHeads heads;
  std::size_t layer;
};
struct Gate {  // x, gate
  Activation activation;
};
struct Columns {  // x
  std::size_t first, count, period;
};
struct Add {};      // a, b
struct GruStep {};  // input gates, hidden gates, state
struct SpanSums {   // starts, ends
  std::size_t widths;
};
struct Transpose {};    // x
struct Gather {};       // table, rows
struct Concatenate {};  // any number of parts
struct Reshape {};      // x
struct GreedyToken {};  // hidden, head

/// Only the CPU has these: each line of print has a width of its own, so no pass would be replayed.
struct OnPixels {};
struct Convolve : OnPixels {  // x, weight, [bias], [residual]
  Sweep sweep;
  Activation activation;
};
struct Depthwise : OnPixels {  // x, weight, [bias], [residual]
  Sweep sweep;
  Activation activation;
};
struct Pool : OnPixels {  // x
  Sweep sweep;
  Pooling pooling;
};
struct Enlarge : OnPixels {  // x, [addend]
  Sides from;
  std::size_t factor;
};
struct Excite : OnPixels {  // x, gates
  float slope, base;
};
struct JoinColumns : OnPixels {};  // any number of parts

}  // namespace op

struct Operation {
  std::variant<op::Linear, op::LayerNorm, op::RmsNorm, op::RotaryTable, op::Rotate, op::Attention,
               op::DisentangledAttention, op::CachedAttention, op::ShortConvolution, op::GatedDelta,
               op::Gate, op::Columns, op::Add, op::GruStep, op::SpanSums, op::Transpose, op::Gather,
               op::Concatenate, op::Reshape, op::GreedyToken, op::Convolve, op::Depthwise, op::Pool,
               op::Enlarge, op::Excite, op::JoinColumns>
      kind;
  std::vector<Tensor> operands;
  Shape shape;  ///< Of the result.
  ElementType type = ElementType::f32;
};

}  // namespace hushpage
