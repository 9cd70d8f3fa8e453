#pragma once

// Inputs that are built into the program, to show that a checkpoint runs and reads.

#include <string>
#include <vector>

#include "checkpoint/checkpoint.h"
#include "hushpage/models.h"
#include "ocr/engine.h"

namespace hushpage {

/// Reads a plain line of print, or finds a plain name. Only real weights can pass.
ModelCheck check_sample(const Checkpoint& checkpoint, Device device, const Observer& observer);

bool reads_sample(const ocr::Engine& engine, const Observer& observer);

/// What holds for any weights: each shape of input runs, and none changes the answer to the next.
std::vector<ModelCheck> run_canaries(const Checkpoint& checkpoint, Device device,
                                     const Observer& observer);

/// The GPU's arithmetic, and its answers to the sample, beside the CPU's.
std::vector<ModelCheck> compare_gpu_with_cpu(const Checkpoint& checkpoint,
                                             const Observer& observer);

}  // namespace hushpage
