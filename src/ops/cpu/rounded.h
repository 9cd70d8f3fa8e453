#pragma once

// Products in integers. Each row of x and of the weight has a scale of its own, so no result
// depends on the other rows. Scales are chosen by the rows' lengths, since by Cauchy and Schwarz no
// sum can then leave 32 bits: that keeps about 12 bits of each value, and all of an outlier's.

#include <vector>

#include "ops/cpu/kernels.h"

namespace hushpage::cpu {

/// Of one row. If it is not finite, `length` and `scale` are not either.
struct Rounding {
  float scale = 0;
  float length = 0;  ///< Euclidean, before rounding.
  float error = 0;   ///< The length of what rounding changed.
};

enum class Bits { eight, sixteen };

/// Packed for the register tile of the instruction set that made it.
struct RoundedWeight {
  Shape shape;
  Bits bits = Bits::sixteen;
  Buffer panels;
  std::vector<float> scales, lengths, errors;
};

RoundedWeight round_weight(Workspace& workspace, const HostMatrix& weight, Bits bits);

/// `weight` stands for the product's own. Gives how each row of x was rounded.
std::vector<Rounding> multiply_rounded(Workspace& workspace, const Product& product,
                                       const RoundedWeight& weight);

/// For each row, what index_of_largest gives for multiply_streamed's logits, from half the bytes:
/// only those that come within their error bound of the best are computed from `head` itself.
void find_greedy_tokens(Workspace& workspace, const float* hidden, const HostMatrix& head,
                        const RoundedWeight& rounded, std::span<std::int32_t> tokens);

}  // namespace hushpage::cpu
