#include "hub/cache.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "base/atomic_file.h"
#include "base/bytes.h"
#include "base/digest.h"
#include "base/fail.h"
#include "base/platform.h"
#include "text/unicode.h"

namespace hushpage::hub {
namespace {

namespace fs = std::filesystem;

// Notes of files that passed their hash. The name carries the version of their format.
constexpr const char* kPassedFolder = "hushpage-passed-v1";

std::string folder_name(const std::string& repository) {
  return "models--" + replace_all(repository, "/", "--");
}

std::string first_line(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

// Any write moves the change time, and no program can set it back.
std::string state_of(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return "missing";
  return concat(status.st_ino, " ", status.st_size, " ", change_time(status).tv_sec, ".",
                change_time(status).tv_nsec);
}

void write_small_file(const fs::path& path, std::string_view content) {
  create_directories(path.parent_path());
  write_file(path, content, IfExists::replace);
}

}  // namespace

bool is_hex(const std::string& text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

bool has_content(const fs::path& path, const RemoteFile& file) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
  const Bytes bytes =
      with_context(concat(path), [&] { return Bytes::of_file(path, ErrorCode::model); });
  if (file.size != 0 && bytes.size() != file.size) return false;
  return (is_hex(file.hash, 40) ? git_blob_id(bytes.view()) : sha256(bytes.view())) == file.hash;
}

RepositoryCache::RepositoryCache(const fs::path& root, const std::string& repository)
    : folder_(root / folder_name(repository)), locks_(root / ".locks" / folder_name(repository)) {}

std::vector<fs::path> RepositoryCache::snapshots() const {
  std::error_code ignored;
  std::vector<fs::path> found(fs::directory_iterator(folder_ / "snapshots", ignored), {});
  std::ranges::sort(found);
  return found;
}

std::optional<std::string> RepositoryCache::commit_of(const std::string& revision) const {
  const std::string commit =
      is_hex(revision, 40) ? revision : first_line(folder_ / "refs" / revision);
  return is_hex(commit, 40) ? std::optional(commit) : std::nullopt;
}

void RepositoryCache::set_commit(const std::string& revision, const std::string& commit) const {
  if (commit_of(revision) != commit) write_small_file(folder_ / "refs" / revision, commit);
}

// Linked under another name and then renamed, so that no other process finds the file missing.
void RepositoryCache::link(const std::string& commit, const RemoteFile& file) const {
  const fs::path path = snapshot(commit) / file.name;
  const fs::path staged = path.parent_path() / concat(".hushpage-", std::random_device()());
  create_directories(path.parent_path());
  std::error_code has_no_links;
  create_symlink(blob(file).lexically_relative(path.parent_path()), staged, has_no_links);
  if (has_no_links) copy_file(blob(file), staged);
  rename(staged, path);
}

bool RepositoryCache::is_known_absent(const std::string& commit, const std::string& name) const {
  return exists(folder_ / ".no_exist" / commit / name);
}

void RepositoryCache::note_absent(const std::string& commit, const std::string& name) const {
  write_small_file(folder_ / ".no_exist" / commit / name, "");
}

bool RepositoryCache::is_sound(const fs::path& path, const RemoteFile& file) const {
  if (first_line(folder_ / kPassedFolder / file.hash) == state_of(path)) return true;
  if (!has_content(path, file)) return false;
  note_sound(path, file);
  return true;
}

void RepositoryCache::note_sound(const fs::path& path, const RemoteFile& file) const {
  try {
    write_small_file(folder_ / kPassedFolder / file.hash, state_of(path));
  } catch (const std::exception&) {
    // A read-only cache is hashed at every start.
  }
}

void RepositoryCache::distrust() const {
  std::error_code ignored;
  remove_all(folder_ / kPassedFolder, ignored);
}

}  // namespace hushpage::hub
