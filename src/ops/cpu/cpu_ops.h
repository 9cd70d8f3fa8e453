#pragma once

#include <memory>
#include <string>

#include "ops/compute.h"
#include "ops/ops.h"

namespace hushpage {

/// Runs each operation at once, in FP32 unless it is to be fast, on weights where they lie. Passes
/// from several threads take turns. HUSHPAGE_SIMD forces an instruction set.
std::unique_ptr<Ops> make_cpu_ops(Compute compute);

/// The one that the kernels use, by Highway's name.
std::string instruction_set();

}  // namespace hushpage
