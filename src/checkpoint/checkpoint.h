#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checkpoint/config.h"
#include "checkpoint/safetensors.h"

namespace hushpage {

inline constexpr const char* kConfigFile = "config.json";
inline constexpr const char* kWeightsFile = "model.safetensors";
inline constexpr const char* kShardIndexFile = "model.safetensors.index.json";
inline constexpr const char* kAdapterConfigFile = "adapter_config.json";
inline constexpr const char* kAdapterWeightsFile = "adapter_model.safetensors";
/// How a token classifier that was trained for hushpage is read: see docs/models.md.
inline constexpr const char* kReadingFile = "hushpage.json";

/// The files of a PEFT adapter, by name.
using AdapterFiles = std::map<std::string, Bytes, std::less<>>;

/// A model's folder, and perhaps an adapter that changes the model.
struct Checkpoint {
  // NOLINTNEXTLINE(google-explicit-constructor): a folder alone is a checkpoint.
  Checkpoint(std::filesystem::path path) : folder(path), own_folder(std::move(path)) {}

  /// The adapter's file of that name, or else the folder's.
  Config config(const std::string& name) const;

  std::filesystem::path folder;
  AdapterFiles adapter;
  /// The folder that its name stands for: the adapter's, if that has one.
  std::filesystem::path own_folder;
};

/// Whether the folder holds an adapter, and no whole model.
bool holds_adapter(const std::filesystem::path& folder);
AdapterFiles read_adapter(const std::filesystem::path& folder);

/// The weight files of a checkpoint's folder: the single one, or those that its index lists.
std::vector<std::string> weight_files(const std::filesystem::path& folder);

/// Maps them all.
StoredTensors map_weights(const std::filesystem::path& folder);

}  // namespace hushpage
