#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include "base/atomic_file.h"
#include "hushpage/batch.h"

namespace hushpage {

/// The same for every name of one file.
using FileIdentity = std::pair<dev_t, ino_t>;
std::optional<FileIdentity> identity_of(const std::filesystem::path& path);

/// Absolute, and without links as far as it exists.
std::filesystem::path full_path(const std::filesystem::path& path);

/// An empty path is the current folder.
void make_writable_folder(const std::filesystem::path& folder);

/// Keeps a batch from harming an input or an earlier result.
class OutputGuard {
 public:
  explicit OutputGuard(ExistingOutput existing) : existing_(existing) {}
  void protect(const std::filesystem::path& input);
  /// False if it is to be skipped; throws if it is refused. Ask before any work, so that a refusal
  /// costs no time.
  bool should_write(const std::filesystem::path& output) const;
  IfExists if_exists() const {
    return existing_ == ExistingOutput::overwrite ? IfExists::replace : IfExists::refuse;
  }

 private:
  ExistingOutput existing_;
  std::set<FileIdentity> inputs_;
};

}  // namespace hushpage
