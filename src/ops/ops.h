#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ops/operation.h"
#include "ops/tensor.h"

namespace hushpage {

struct CacheShape {
  std::size_t layers = 0;
  Heads heads;
  std::size_t sequences = 1;
  std::size_t positions = 0;  ///< The most that one sequence can hold.

  /// Gated DeltaNet layers, which are numbered apart from the others.
  std::size_t recurrent_layers = 0;
  DeltaHeads delta_heads;
  std::size_t convolution_taps = 0;

  /// Of one sequence that holds `length` positions, in FP32.
  std::size_t bytes(std::size_t length) const {
    const std::size_t state = delta_heads.values * delta_heads.key_size * delta_heads.value_size;
    return sizeof(float) *
           (2 * layers * heads.keys * heads.size * length + recurrent_layers * state);
  }
};

/// The keys and values of several sequences, on the device.
class KvCache {
 public:
  virtual ~KvCache() = default;
  /// Forgets all but the first `length` positions of a sequence. A recurrent state can go back only
  /// to 0, or to after a row of the last pass if that was a step.
  virtual void roll_back(std::size_t sequence, std::size_t length) = 0;
  /// Gives an empty sequence the first `length` positions of another. Neither may later be rolled
  /// back into them, but to 0. Not for recurrent states.
  virtual void share(std::size_t from, std::size_t to, std::size_t length) = 0;
};

/// Chooses the order in which a matrix product sums. The number of rows never does, so a row's
/// result does not depend on what shares its pass.
enum class Workload {
  bulk,  ///< Hundreds of rows: bound by arithmetic.
  step,  ///< A few rows: bound by reading the weights.
};

/// One forward pass. Its key is its name, its workload and the shapes of its inputs. Passes whose
/// names agree up to a dot take turns often, and so keep each other's scratch memory.
struct Pass {
  std::string_view name;
  Workload workload = Workload::bulk;
  std::vector<Tensor> inputs;
  KvCache* cache = nullptr;
};

/// What a linear layer does to its result before writing it, in this order.
struct Epilogue {
  Activation activation = Activation::none;
  Tensor multiplier;
  Tensor residual;
};

/// DeBERTa's relative positions, for one layer and one number of rows.
struct RelativePositions {
  Tensor queries, keys;  ///< A row per bucket.
  /// The bucket of each distance from key to query, from 1 - length to length - 1. It never falls.
  Tensor buckets;
};

/// Each has a column per value head; the last two have one row.
struct DeltaGates {
  Tensor decay, strength, a_log, dt_bias;
};

/// The tensor operations of one device, for one loaded model.
///
/// An implementation may run each operation at once, or record a pass the first time it sees its
/// key and replay that recording ever after. So that networks work with both:
/// - operations happen only inside `run`, and uploads and reads only outside it;
/// - whatever changes between two passes with one key (tokens, positions) is one of its inputs;
/// - only the returned tensors leave a pass.
class Ops {
 public:
  using Body = std::function<std::vector<Tensor>(std::span<const Tensor> inputs)>;

  virtual ~Ops() = default;

  /// A weight. `owner` keeps its memory alive, so that the CPU can use it where it lies.
  virtual Tensor bind(const HostMatrix& weight, std::shared_ptr<const void> owner) = 0;
  /// Copies f32 or i32 values to the device.
  virtual Tensor upload(const HostMatrix& values) = 0;
  /// Waits for a result and copies it to `destination`.
  virtual void read(const Tensor& tensor, void* destination) = 0;
  virtual std::unique_ptr<KvCache> make_cache(const CacheShape& shape) = 0;
  virtual std::vector<Tensor> run(const Pass& pass, const Body& body) = 0;
  /// Takes an operation whose shapes have been checked. Networks call the functions below.
  virtual Tensor apply(const Operation& operation) = 0;

  Tensor upload_floats(std::span<const float> values, std::size_t columns);
  /// As one column.
  Tensor upload_integers(std::span<const std::int32_t> values);
  std::vector<float> read_floats(const Tensor& tensor);
  std::vector<std::int32_t> read_integers(const Tensor& tensor);

  /// activation(x weight' + bias) * multiplier + residual, with `weight` as PyTorch stores it.
  Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                const Epilogue& epilogue = {}, Precision precision = Precision::fine);
  Tensor layer_norm(const Tensor& x, const Tensor& weight, const Tensor& bias, float epsilon);
  /// Scales by `gain_offset + weight`. With a shorter weight than a row, each head is normed alone.
  Tensor rms_norm(const Tensor& x, const Tensor& weight, float epsilon, float gain_offset = 0);
  /// Per position, the cosines and then the sines of its `size / 2` angles.
  Tensor rotary_table(const Tensor& positions, std::size_t size, float theta);
  /// Turns dimension i of every head with dimension i + size / 2, by the table's angles. If
  /// `head_size` is larger than the table's size, the rest of each head stays as it is.
  Tensor rotate(const Tensor& x, const Tensor& table, std::size_t head_size = 0);
  /// Every query attends to every key of its own text. Without `lengths`, the rows are one text.
  Tensor attention(const Tensor& queries, const Tensor& keys, const Tensor& values, Heads heads,
                   const Tensor& lengths = {});
  /// As `attention`, with the score (Qi.Kj + Qi.Kr + Kj.Qr) / sqrt(3 size), where r is the bucket
  /// of i - j.
  Tensor disentangled_attention(const Tensor& queries, const Tensor& keys, const Tensor& values,
                                Heads heads, const RelativePositions& positions,
                                const Tensor& lengths = {});
  /// Stores each row's key and value in the pass's cache, at its sequence and position. The row
  /// then attends to its sequence up to that position. A sequence's rows are adjacent, in order.
  Tensor cached_attention(const Tensor& queries, const Tensor& keys, const Tensor& values,
                          Heads heads, std::size_t layer, const Tensor& sequences,
                          const Tensor& positions);
  /// SiLU of a causal convolution of each column, with a row of `taps` for each step back in time,
  /// the oldest first. The pass's cache holds each sequence's earlier rows.
  Tensor short_convolution(const Tensor& x, const Tensor& taps, std::size_t layer,
                           const Tensor& sequences);
  /// The gated delta rule, on states in the pass's cache. With q and k of unit length, each row
  /// does S *= exp(-exp(a_log) softplus(decay + dt_bias)); S += sigmoid(strength) k (v - S'k)'; and
  /// gives S'q / sqrt(key size).
  Tensor gated_delta(const Tensor& x, const DeltaGates& gates, DeltaHeads heads, std::size_t layer,
                     const Tensor& sequences);
  /// x * activation(gates).
  Tensor gate(const Tensor& x, const Tensor& gates, Activation activation);
  /// Of every `period` columns, `count` from `first` on.
  Tensor columns(const Tensor& x, std::size_t first, std::size_t count, std::size_t period);
  Tensor add(const Tensor& a, const Tensor& b);
  /// The next state of PyTorch's GRU. Every row shares the one row of `input_gates`.
  Tensor gru_step(const Tensor& input_gates, const Tensor& hidden_gates, const Tensor& state);
  /// Row i * widths + w is relu(starts[i] + ends[i + w]); past the end, the last row stands in.
  Tensor span_sums(const Tensor& starts, const Tensor& ends, std::size_t widths);
  Tensor transpose(const Tensor& x);
  Tensor gather(const Tensor& table, const Tensor& rows);
  /// The rows of each part in turn.
  Tensor concatenate(std::span<const Tensor> parts);
  /// The same values in rows of another length.
  Tensor reshape(const Tensor& x, std::size_t columns);
  /// Per row, the first index of the largest value of `hidden head'`; -1 if any is not finite.
  Tensor greedy_token(const Tensor& hidden, const Tensor& head);

  // On pictures: see Sides. Weights are f32.

  /// activation(convolution + bias) + residual, with zeros beyond the edges. A row of `weight` is
  /// one output's: by the window's pixels, and within those by channel.
  Tensor convolve(const Tensor& x, const Sweep& sweep, const Tensor& weight, const Tensor& bias,
                  Activation activation = Activation::none, const Tensor& residual = {});
  /// The same of each channel alone. `weight` has a row for each pixel of the window.
  Tensor depthwise(const Tensor& x, const Sweep& sweep, const Tensor& weight, const Tensor& bias,
                   Activation activation = Activation::none, const Tensor& residual = {});
  /// Of the window's pixels that are within the picture.
  Tensor pool(const Tensor& x, const Sweep& sweep, Pooling pooling);
  /// Each pixel becomes a square of them.
  Tensor enlarge(const Tensor& x, Sides from, std::size_t factor, const Tensor& addend = {});
  /// x * (base + clamp(slope * gates + 1/2, 0, 1)), where `gates` is one row.
  Tensor excite(const Tensor& x, const Tensor& gates, float slope, float base);
  /// The columns of each part in turn.
  Tensor join_columns(std::span<const Tensor> parts);
};

}  // namespace hushpage
