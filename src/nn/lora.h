#pragma once

#include <string>

#include "checkpoint/checkpoint.h"

namespace hushpage::nn {

/// Refuses the settings of an adapter that is not a plain LoRA.
void check_lora(const Config& settings);

/// A checkpoint's weights with its adapter merged in, as PEFT's merge_and_unload gives them in
/// FP32. A base that was saved without a head has its tensors moved under `scope`, such as "bert".
StoredTensors merged_weights(const Checkpoint& checkpoint, const std::string& scope);

}  // namespace hushpage::nn
