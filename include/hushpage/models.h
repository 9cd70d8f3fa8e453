#pragma once

// Checkpoints. A name is a short name, a folder, or a hub id (OWNER/NAME or OWNER/NAME@REVISION).

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hushpage/error.h"
#include "hushpage/progress.h"

namespace hushpage {

inline constexpr const char* kDefaultReader = "granite-docling";
inline constexpr const char* kDefaultDetector = "gliner2-pii";

struct ModelInfo {
  std::string name;
  std::string repository;
  std::string licence;
  std::uint64_t bytes = 0;
  std::filesystem::path folder;  ///< Empty until it is downloaded.
};

/// The checkpoints that have a short name. Uses no network.
std::vector<ModelInfo> list_models();

/// Downloads whatever is missing or damaged, and returns the checkpoint's folder.
std::filesystem::path pull_model(const std::string& name, const Observer& observer = {});

struct Verification {
  std::filesystem::path folder;
  /// The files that matched a known hash. A folder of the user's own has none.
  std::vector<std::string> hashed_files;
};

/// Hashes the files, and checks every tensor's name, shape and type. Uses no network.
/// Throws if anything is wrong.
Verification verify_model(const std::string& name);

}  // namespace hushpage
