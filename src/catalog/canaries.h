#pragma once

// Inputs that are built into the program, to show that a checkpoint runs and reads.

#include <filesystem>
#include <string>
#include <vector>

#include "hushpage/models.h"

namespace hushpage {

/// Reads a plain line of print, or finds a plain name. Only real weights can pass.
ModelCheck check_sample(const std::filesystem::path& folder, Device device,
                        const Observer& observer);

/// What holds for any weights: each shape of input runs, and none changes the answer to the next.
std::vector<ModelCheck> run_canaries(const std::filesystem::path& folder, Device device,
                                     const Observer& observer);

/// The GPU's arithmetic, and its answers to the sample, beside the CPU's.
std::vector<ModelCheck> compare_gpu_with_cpu(const std::filesystem::path& folder,
                                             const Observer& observer);

}  // namespace hushpage
