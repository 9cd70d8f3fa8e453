#pragma once

#include <memory>

#include "ops/ops.h"

namespace hushpage {

/// Runs each operation at once, in FP32, on weights where they lie. With 0 threads, one per usable
/// CPU. Passes from several threads take turns. HUSHPAGE_SIMD forces an instruction set.
std::unique_ptr<Ops> make_cpu_ops(int threads);

}  // namespace hushpage
