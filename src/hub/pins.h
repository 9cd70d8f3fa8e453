#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage::hub {

/// A file of a repository, as the hub names it and as we check it.
struct RemoteFile {
  std::string name;
  std::uint64_t size = 0;  ///< 0 if unknown.
  std::string hash;        ///< A SHA-256, or for a small file that we have not pinned, its git id.
  std::string blob;        ///< Its name in the cache: the hub's ETag.
};

/// A checkpoint that we know by a short name, fixed by the hashes of its files.
struct Pin {
  std::string name;
  std::string repository;
  std::string revision;
  std::string licence;
  std::vector<RemoteFile> files;
  /// False where we could not download it. Then `files` lists only those whose hashes are
  /// published; the others are fixed by the revision, and checked against the hub's own hashes.
  bool was_run = true;
  std::string terms;  ///< What a user must accept, if the licence restricts its use.

  std::uint64_t size() const;
};

std::span<const Pin> pins();

/// By short name (with "-" or "_") or repository. Null if there is none.
const Pin* find_pin(std::string_view name);

}  // namespace hushpage::hub
