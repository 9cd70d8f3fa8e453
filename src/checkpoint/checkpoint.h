#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "checkpoint/safetensors.h"

namespace hushpage {

inline constexpr const char* kWeightsFile = "model.safetensors";
inline constexpr const char* kShardIndexFile = "model.safetensors.index.json";

/// The weight files of a checkpoint's folder: the single one, or those that its index lists.
std::vector<std::string> weight_files(const std::filesystem::path& folder);

/// Maps them all.
StoredTensors map_weights(const std::filesystem::path& folder);

}  // namespace hushpage
