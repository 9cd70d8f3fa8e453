#include "ops/device.h"

#include "base/fail.h"
#include "ops/cpu/cpu_ops.h"

namespace hushpage {

std::unique_ptr<Ops> make_ops(Compute compute) {
  if (compute.device != Device::gpu) return make_cpu_ops(compute);
  fail(ErrorCode::usage, "this hushpage was built without GPU support. Pass --device cpu.");
}

}  // namespace hushpage
