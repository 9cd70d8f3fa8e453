#pragma once

// Products in integers. Each row of x and of the weight has scales of its own.

#include <algorithm>
#include <vector>

#include "ops/cpu/kernels.h"

namespace hushpage::cpu {

/// Of one row. If it is not finite, `length` and `scale` are not either.
struct Rounding {
  float scale = 0;
  float length = 0;  ///< Euclidean, before rounding.
  float error = 0;   ///< The length of what rounding changed.
};

enum class Bits {
  sixteen,
  eight_in_weight,  ///< And sixteen in x.
  eight,
};

/// Packed for the register tile of the instruction set that made it. It is one piece of memory, so
/// that a file can hold it: each row's scale, each one's length, each one's error, and the panels.
struct RoundedWeight {
  Shape shape;
  Bits bits = Bits::sixteen;
  std::shared_ptr<const float[]> memory;
  std::size_t floats = 0;

  /// Whole panels on any instruction set.
  std::size_t padded_rows() const { return round_up(shape.rows, 64); }
  const float* scales() const { return memory.get(); }
  const float* lengths() const { return scales() + padded_rows(); }
  const float* errors() const { return lengths() + padded_rows(); }
  const float* panels() const { return errors() + padded_rows(); }

  /// Makes the memory, of zeros, and gives it for filling.
  float* allocate(std::size_t panel_bytes) {
    floats = 3 * padded_rows() + divide_up(panel_bytes, sizeof(float));
    const Buffer buffer = allocate_floats(floats);
    std::fill_n(buffer.get(), floats, 0);
    memory = {buffer, buffer.get()};
    return buffer.get();
  }
};

RoundedWeight round_weight(Workspace& workspace, const HostMatrix& weight, Bits bits);

/// `weight` stands for the product's own. Gives how each row of x was rounded.
///
/// Scales are chosen by the rows' lengths, since by Cauchy and Schwarz no sum can then leave 32
/// bits: that keeps about 12 bits of each value, and all of an outlier's.
std::vector<Rounding> multiply_rounded(Workspace& workspace, const Product& product,
                                       const RoundedWeight& weight);

/// Each of the rows attends to all of them. The task has no runs and no positions.
void attend_rounded(Workspace& workspace, const AttentionTask& task, std::size_t rows);
/// With fewer, packing and padding cost more than the integers save.
inline constexpr std::size_t kFewestRoundedKeys = 256;

/// Whether this processor multiplies bytes quickly. The next three functions need that.
bool has_byte_products();
inline constexpr const char* kNoByteProducts = "this instruction set has no products of bytes";

/// x, rounded.
struct ByteRows {
  std::vector<float> means;  ///< Of the channels, or none. The rest holds what is left.
  std::vector<std::size_t> wide_channels;  ///< Their values stay floats.
  Buffer wide_values, tiles;
};

/// With Precision::coarse, and unlike elsewhere, how a row is rounded depends on the others.
ByteRows round_rows_to_bytes(Workspace& workspace, const float* x, Shape shape,
                             Precision precision);
RoundedWeight round_weight_to_bytes(Workspace& workspace, const HostMatrix& weight);
/// A typical sum is off by 1% of its size.
void multiply_bytes(Workspace& workspace, const Product& product, const ByteRows& x,
                    const RoundedWeight& weight);

/// For each row, what index_of_largest gives for multiply_streamed's logits, from half the bytes:
/// only those that come within their error bound of the best are computed from `head` itself.
void find_greedy_tokens(Workspace& workspace, const float* hidden, const HostMatrix& head,
                        const RoundedWeight& rounded, std::span<std::int32_t> tokens);

}  // namespace hushpage::cpu
