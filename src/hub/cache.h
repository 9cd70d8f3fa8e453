#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hub/pins.h"

namespace hushpage::hub {

/// Hashes the file now. False if it is missing.
bool has_content(const std::filesystem::path& path, const RemoteFile& file);

/// One repository's folder in the cache that we share with huggingface_hub: files in blobs/, links
/// to them in snapshots/COMMIT/, and the commit of each branch in refs/.
class RepositoryCache {
 public:
  RepositoryCache(const std::filesystem::path& root, const std::string& repository);

  std::filesystem::path blob(const RemoteFile& file) const { return folder_ / "blobs" / file.blob; }
  std::filesystem::path lock_file(const RemoteFile& file) const {
    return locks_ / (file.blob + ".lock");
  }
  std::filesystem::path snapshot(const std::string& commit) const {
    return folder_ / "snapshots" / commit;
  }
  std::vector<std::filesystem::path> snapshots() const;

  std::optional<std::string> commit_of(const std::string& revision) const;
  void set_commit(const std::string& revision, const std::string& commit) const;
  void link(const std::string& commit, const RemoteFile& file) const;

  /// Whether the hub has said that a commit has no such file.
  bool is_known_absent(const std::string& commit, const std::string& name) const;
  void note_absent(const std::string& commit, const std::string& name) const;

  /// As has_content, but a file is hashed again only if it has changed since it last passed.
  bool is_sound(const std::filesystem::path& path, const RemoteFile& file) const;
  /// For a file that has just been hashed.
  void note_sound(const std::filesystem::path& path, const RemoteFile& file) const;
  /// Forgets which files have passed.
  void distrust() const;

 private:
  std::filesystem::path folder_, locks_;
};

bool is_hex(const std::string& text, std::size_t digits);

}  // namespace hushpage::hub
