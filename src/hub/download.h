#pragma once

#include <optional>
#include <string>

#include "hub/cache.h"
#include "hub/http.h"
#include "hub/settings.h"
#include "hushpage/progress.h"

namespace hushpage::hub {

/// Fetches one repository's files into its cache.
class Downloader {
 public:
  Downloader(const Settings& settings, std::string repository, const Observer& observer);

  struct Listing {
    std::string commit;
    RemoteFile file;
  };
  /// What the hub says of a file; nothing if it has no such file.
  std::optional<Listing> describe(const std::string& revision, const std::string& name) const;

  /// Leaves the file's blob in the cache, with its hash checked. Resumes an earlier attempt, and
  /// waits for another process that is fetching the same file. False if the hub has no such file.
  bool fetch(const std::string& revision, const RemoteFile& file) const;

 private:
  Response ask(Request request) const;
  bool transfer(const std::string& revision, const RemoteFile& file,
                const std::filesystem::path& partial) const;
  void require_network(const std::string& name) const;
  std::string url_of(const std::string& revision, const std::string& name) const;

  const Settings& settings_;
  std::string repository_;
  RepositoryCache cache_;
  const Observer& observer_;
  mutable std::string token_;  // Empty once the hub has refused it.
};

}  // namespace hushpage::hub
