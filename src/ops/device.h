#pragma once

#include <memory>

#include "ops/compute.h"
#include "ops/ops.h"

namespace hushpage {

/// Only the pipeline knows of receipts, so here `Device::automatic` is the CPU.
std::unique_ptr<Ops> make_ops(Compute compute);

}  // namespace hushpage
