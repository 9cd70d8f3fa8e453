#include "hub/resolve.h"

#include <algorithm>
#include <regex>

#include "base/fail.h"
#include "checkpoint/checkpoint.h"
#include "hub/download.h"

namespace hushpage::hub {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMainBranch = "main";

struct HubId {
  std::string repository, revision;
  bool has_hashes = false;  // Of our own, by which its files are checked.
};

HubId parse_hub_id(const std::string& name) {
  static const std::regex pattern(R"((\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w./-]*))?)");
  std::smatch match;
  if (name.size() > 250 || !std::regex_match(name, match, pattern) ||
      name.find("..") != std::string::npos) {
    std::string known;
    for (const Pin& pin : pins()) known += pin.name + ", ";
    fail(ErrorCode::model, "there is no such folder. Use ", known,
         "a checkpoint's folder or a hub id (OWNER/NAME).");
  }
  return {match[1], match[2].matched ? match[2].str() : kMainBranch};
}

bool is_folder(const std::string& name) {
  std::error_code ignored;
  return fs::is_directory(name, ignored);
}

// Any commit will do, since a pin is its hashes. The pinned commit is tried first.
template <typename Test>
std::optional<fs::path> find_snapshot(const RepositoryCache& cache, const Pin& pin,
                                      const Test& passes) {
  std::vector<fs::path> snapshots = cache.snapshots();
  snapshots.insert(snapshots.begin(), cache.snapshot(pin.revision));
  for (const fs::path& folder : snapshots) {
    if (std::ranges::all_of(
            pin.files, [&](const RemoteFile& file) { return passes(folder / file.name, file); })) {
      return folder;
    }
  }
  return std::nullopt;
}

fs::path resolve_pinned(const Pin& pin, const Settings& settings, Fetch fetch,
                        const Observer& observer) {
  const RepositoryCache cache(settings.cache, pin.repository);
  if (fetch == Fetch::refresh) cache.distrust();
  const auto is_sound = [&](const fs::path& path, const RemoteFile& file) {
    return cache.is_sound(path, file);
  };
  if (const auto folder = find_snapshot(cache, pin, is_sound)) return *folder;

  const Downloader downloader(settings, pin.repository, observer);
  for (const RemoteFile& file : pin.files) {
    if (is_sound(cache.snapshot(pin.revision) / file.name, file)) continue;
    // A mirror may lack the commit, and still have the same files on its main branch.
    if (!downloader.fetch(pin.revision, file) && !downloader.fetch(kMainBranch, file)) {
      fail(ErrorCode::model, settings.endpoint, " has no ", pin.repository, "/", file.name);
    }
    cache.link(pin.revision, file);
  }
  if (!cache.commit_of(kMainBranch)) cache.set_commit(kMainBranch, pin.revision);
  return cache.snapshot(pin.revision);
}

std::string newest_commit(const HubId& id, const Downloader& downloader, const Settings& settings) {
  for (const char* name : {kConfigFile, kAdapterConfigFile}) {
    auto listing = downloader.describe(id.revision, name);
    // A mirror may lack a pinned commit, and still have the same files on its main branch.
    if (!listing && id.has_hashes) listing = downloader.describe(kMainBranch, name);
    if (listing) return listing->commit;
  }
  fail(ErrorCode::model, "it is not a folder, and ", settings.endpoint, " has no such model");
}

void obtain_weights(const fs::path& folder, const Obtain& obtain, const Settings& settings) {
  const bool is_adapter = holds_adapter(folder);
  if (is_adapter ? obtain({kAdapterWeightsFile}) : obtain({kWeightsFile, kShardIndexFile})) {
    if (is_adapter) return;
    for (const std::string& shard : weight_files(folder)) obtain({shard.c_str()});
  } else if (!settings.is_offline) {
    fail(ErrorCode::model, "it has no ", is_adapter ? kAdapterWeightsFile : kWeightsFile,
         ". Pickled weights can run code, and are not read");
  }
}

fs::path resolve_unpinned(const HubId& id, const Needs& needs, const Settings& settings,
                          Fetch fetch, const Observer& observer) {
  const RepositoryCache cache(settings.cache, id.repository);
  const Downloader downloader(settings, id.repository, observer);
  const bool refreshes = fetch == Fetch::refresh;
  if (refreshes) cache.distrust();
  const std::optional<std::string> known = refreshes ? std::nullopt : cache.commit_of(id.revision);
  const std::string commit = known ? *known : newest_commit(id, downloader, settings);

  fs::path folder = cache.snapshot(commit);
  const auto download = [&](const std::string& name) {
    if (!refreshes && (settings.is_offline || cache.is_known_absent(commit, name))) return false;
    const auto listing = downloader.describe(commit, name);
    if (!listing) return false;
    if (!downloader.fetch(commit, listing->file))
      fail(ErrorCode::model, settings.endpoint, " lists ", name,
           ", but its storage has no such file");
    cache.link(commit, listing->file);
    return true;
  };
  const Obtain obtain = [&](std::initializer_list<const char*> names) {
    const auto is_cached = [&](const char* name) { return !refreshes && exists(folder / name); };
    return std::ranges::any_of(names, is_cached) || std::ranges::any_of(names, download);
  };
  obtain({kAdapterConfigFile, kConfigFile});
  needs(folder, obtain);
  obtain_weights(folder, obtain, settings);
  if (!is_hex(id.revision, 40)) cache.set_commit(id.revision, commit);
  return folder;
}

// The terms are shown until the weights are in the cache.
void require_consent(const HubId& id, const Settings& settings, const Observer& observer) {
  const Pin* pin = find_pin(id.repository);
  if (pin == nullptr || pin->terms.empty() || settings.is_offline) return;
  for (const fs::path& folder : RepositoryCache(settings.cache, id.repository).snapshots()) {
    if (exists(folder / kWeightsFile) || exists(folder / kShardIndexFile)) return;
  }
  if (!observer.accepts_licence || !observer.accepts_licence(pin->terms)) {
    fail(ErrorCode::model,
         "its licence has not been accepted. To accept it, pass --accept-license.");
  }
}

fs::path resolve_partly_pinned(const Pin& pin, const Needs& needs, const Settings& settings,
                               Fetch fetch, const Observer& observer) {
  const RepositoryCache cache(settings.cache, pin.repository);
  HubId id{pin.repository, pin.revision, !pin.files.empty()};
  const std::optional<fs::path> cached = find_cached(pin);
  if (cached) id.revision = cached->filename();
  // Without a copy, the hub must be asked whether it has the commit.
  fs::path folder =
      resolve_unpinned(id, needs, settings, cached ? fetch : Fetch::refresh, observer);
  for (const RemoteFile& file : pin.files) {
    if (!cache.is_sound(folder / file.name, file)) {
      fail(ErrorCode::model, folder / file.name, " is missing or does not have the pinned SHA-256 ",
           file.hash, ". Run: hushpage models pull ", pin.name);
    }
  }
  return folder;
}

}  // namespace

fs::path resolve(const std::string& name, const Needs& needs, Fetch fetch,
                 const Observer& observer) {
  const Pin* pin = find_pin(name);
  if (pin == nullptr && is_folder(name)) return name;
  try {
    const Settings settings = Settings::from_environment();
    const HubId id = pin != nullptr ? HubId{pin->repository, pin->revision} : parse_hub_id(name);
    require_consent(id, settings, observer);
    if (pin == nullptr) return resolve_unpinned(id, needs, settings, fetch, observer);
    return pin->was_run ? resolve_pinned(*pin, settings, fetch, observer)
                        : resolve_partly_pinned(*pin, needs, settings, fetch, observer);
  } catch (const fs::filesystem_error& error) {
    fail(ErrorCode::model, "cannot use the cache at ", error.path1(), ": ", error.code().message());
  }
}

std::optional<fs::path> find_cached(const Pin& pin) {
  const RepositoryCache cache(Settings::from_environment().cache, pin.repository);
  if (pin.files.empty()) {
    const fs::path folder = cache.snapshot(pin.revision);
    return is_folder(folder) ? std::optional(folder) : std::nullopt;
  }
  return find_snapshot(cache, pin, [](const fs::path& path, const RemoteFile& file) {
    std::error_code ignored;
    return file.size == 0 ? exists(path, ignored) : file_size(path, ignored) == file.size;
  });
}

LocalCopy locate(const std::string& name) {
  const Pin* pin = find_pin(name);
  if (pin == nullptr && is_folder(name)) return {name};
  const HubId id = pin != nullptr ? HubId{pin->repository, pin->revision} : parse_hub_id(name);
  const fs::path root = Settings::from_environment().cache;
  const RepositoryCache cache(root, id.repository);
  LocalCopy copy{cache.snapshot(cache.commit_of(id.revision).value_or("none"))};
  if (pin != nullptr) copy = {find_cached(*pin).value_or(copy.folder), pin->files};
  if (!is_folder(copy.folder))
    fail(ErrorCode::model, "it is not in ", root, ". Run: hushpage models pull ", name);
  if (pin != nullptr && pin->was_run) return copy;

  // The hub names a blob by its hash.
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(copy.folder), {})) {
    std::error_code is_no_link;
    const std::string blob = read_symlink(path, is_no_link).filename();
    const bool is_pinned =
        std::ranges::count(copy.expected, path.filename().string(), &RemoteFile::name) > 0;
    if (!is_pinned && (is_hex(blob, 40) || is_hex(blob, 64)))
      copy.expected.push_back({path.filename(), 0, blob, blob});
  }
  std::ranges::sort(copy.expected, {}, &RemoteFile::name);
  return copy;
}

}  // namespace hushpage::hub
