#pragma once

#include "ops/ops.h"

namespace hushpage {

/// Runs a made decoder block on both, with a residual stream as large as that of granite-docling's
/// first token (1.2e5, where FP16 ends at 65,504). Returns the largest difference as a share of
/// the largest value: about 1e-7 in FP32, 1e-3 with factors in 16 bits, and more where sums
/// saturate.
double arithmetic_difference(Ops& device, Ops& reference);

}  // namespace hushpage
