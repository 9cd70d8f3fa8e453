#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hub/pins.h"
#include "hushpage/progress.h"

namespace hushpage::hub {

/// Fetches the first of these files that the repository has, unless one is there already. False if
/// it has none.
using Obtain = std::function<bool(std::initializer_list<const char*> names)>;

/// Obtains what an architecture reads besides its weights, given a folder with its config.json.
/// Throws if those files show another architecture, before any weights are fetched.
using Needs = std::function<void(const std::filesystem::path&, const Obtain&)>;

enum class Fetch {
  if_missing,  ///< A complete cache is used without asking the hub.
  refresh,     ///< Cached files are hashed again, and a branch is followed to its newest commit.
};

/// The folder of a short name, a folder, or a hub id (OWNER/NAME or OWNER/NAME@REVISION).
std::filesystem::path resolve(const std::string& name, const Needs& needs, Fetch fetch,
                              const Observer& observer);

/// The cached folder of a pinned checkpoint, judged by the sizes of its files alone.
std::optional<std::filesystem::path> find_cached(const Pin& pin);

struct LocalCopy {
  std::filesystem::path folder;
  std::vector<RemoteFile> expected;  ///< The files whose hashes we know. None in a user's folder.
};

/// Where a checkpoint lies now. Uses no network, and throws if it is not there.
LocalCopy locate(const std::string& name);

}  // namespace hushpage::hub
