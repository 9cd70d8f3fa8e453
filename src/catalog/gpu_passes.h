#pragma once

// Which GPU has passed which checkpoint, and so what Device::automatic means.

#include <filesystem>
#include <functional>
#include <optional>

#include "ops/device.h"

namespace hushpage {

/// A pass holds until the checkpoint's files or our version change, or the GPU fails it.
void note_gpu_verdict(const std::filesystem::path& checkpoint, const GpuInfo& gpu, bool has_passed);

/// Replaces Device::automatic, and names the folder of packed weights. No driver is loaded for a
/// checkpoint that no GPU has passed.
Compute settle_device(Compute compute, const std::filesystem::path& checkpoint,
                      const std::function<std::optional<GpuInfo>()>& find_gpu = chosen_gpu);

}  // namespace hushpage
