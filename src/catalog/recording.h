#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "checkpoint/checkpoint.h"
#include "hushpage/models.h"

namespace hushpage {

/// What the Python reference made of some inputs: see tools/reference/record.py.
class Recording {
 public:
  explicit Recording(const std::filesystem::path& path);

  const std::string& sha256() const { return sha256_; }
  /// `weights` holds the SHA-256 of each weight file; a recording of other weights fails.
  std::vector<ModelCheck> replay(const Checkpoint& checkpoint,
                                 const std::map<std::string, std::string>& weights, Device device,
                                 const Observer& observer) const;

 private:
  std::filesystem::path path_;
  std::string content_, sha256_;
};

}  // namespace hushpage
