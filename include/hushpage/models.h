#pragma once

// Checkpoints. A name is a short name, a folder, or a hub id (OWNER/NAME or OWNER/NAME@REVISION).

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "hushpage/device.h"
#include "hushpage/error.h"
#include "hushpage/export.h"
#include "hushpage/progress.h"

namespace HUSHPAGE_PUBLIC hushpage {

inline constexpr const char* kDefaultReader = "granite-docling";
inline constexpr const char* kDefaultTranscriber = "ocr";
inline constexpr const char* kDefaultDetector = "hushpage-pii";
/// It finds any label: `extract` uses it, and it joins the default detector when labels are given.
inline constexpr const char* kDefaultExtractor = "gliner2-pii";

/// Jobs that are given the same one load each checkpoint once, and it stays loaded while that
/// lives. Pages that reach a shared reader together are decoded together, which changes no result.
using SharedModels = std::shared_ptr<class ModelStore>;
SharedModels share_models();

struct ModelInfo {
  std::string name;
  std::string repository;
  std::string licence;
  std::uint64_t bytes = 0;       ///< 0 if unknown.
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

enum class CheckResult {
  passed,
  prefix,  ///< The same as a recording as far as it goes, but that was cut off.
  failed,
};

inline const char* name_of(CheckResult result) {
  return result == CheckResult::passed   ? "passed"
         : result == CheckResult::prefix ? "prefix"
                                         : "failed";
}

struct ModelCheck {
  std::string name;
  CheckResult result = CheckResult::failed;
  std::string problem;   ///< Unless it passed.
  std::string measured;  ///< How far a GPU was from the CPU, where the check compares them.
};

struct ReceiptOptions {
  std::filesystem::path against;  ///< Optional: a recording of the Python reference.
  std::filesystem::path receipt;  ///< By default, a new file in the cache.
  bool overwrite = false;
  /// Device::gpu runs the checks there, and compares it with the CPU. If it passes and is not
  /// software, Device::automatic then uses it for this checkpoint. Anything else is the CPU.
  Device device = Device::cpu;
};

struct Receipt {
  Verification files;
  std::vector<ModelCheck> checks;
  /// "failed"; "runs" without a recording; and with one, "parity" or "prefix".
  std::string verdict;
  std::filesystem::path path;  ///< Empty if the cache could not be written.
  std::string gpu;             ///< The name and description of the one that was checked, if any.
};

/// As verify_model, and then runs the model on built-in inputs and on a recording's. Writes a JSON
/// receipt, also when a check fails.
Receipt certify_model(const std::string& name, const ReceiptOptions& options = {},
                      const Observer& observer = {});

}  // namespace hushpage
