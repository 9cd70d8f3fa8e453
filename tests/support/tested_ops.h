#pragma once

#include "base/platform.h"
#include "ops/device.h"

namespace hushpage {

/// `make test-gpu` sets HUSHPAGE_TEST_DEVICE=gpu, and so runs the same tests on ggml.
inline bool tests_a_gpu() { return environment("HUSHPAGE_TEST_DEVICE") == "gpu"; }

inline std::unique_ptr<Ops> make_tested_ops(int threads) {
  return make_ops({threads, false, tests_a_gpu() ? Device::gpu : Device::cpu});
}

}  // namespace hushpage
