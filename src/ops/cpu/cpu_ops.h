#pragma once

#include <memory>

#include "ops/compute.h"
#include "ops/ops.h"

namespace hushpage {

/// Runs each operation at once, in FP32 unless it is to be fast, on weights where they lie. Passes
/// from several threads take turns. HUSHPAGE_SIMD forces an instruction set.
std::unique_ptr<Ops> make_cpu_ops(Compute compute);

}  // namespace hushpage
