#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hushpage/info.h"
#include "ops/compute.h"
#include "ops/ops.h"

namespace hushpage {

struct Gpus {
  std::vector<GpuInfo> devices;
  std::vector<LibraryInfo> back_ends;  ///< None in a build without ggml.
};

/// The first call loads the back ends, and with them the drivers.
const Gpus& find_gpus();

/// The one that HUSHPAGE_GPU names, or else the first that is not software.
std::optional<GpuInfo> chosen_gpu();
/// As chosen_gpu, but says why there is none.
GpuInfo required_gpu();

/// Only the pipeline knows of receipts, so here `Device::automatic` is the CPU.
std::unique_ptr<Ops> make_ops(Compute compute);

}  // namespace hushpage
