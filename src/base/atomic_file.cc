#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <random>

#include "base/fail.h"
#include "base/platform.h"

namespace hushpage {

AtomicFile::AtomicFile(std::filesystem::path path, Access access)
    : path_(std::move(path)),
      staged_((path_.has_parent_path() ? path_.parent_path() : ".") /
              concat(".hushpage-", std::random_device()())),
      file_(open_staged(access)) {
  // A result that the user made private stays private when it is replaced.
  if (struct stat old = {}; access == Access::usual && stat(path_.c_str(), &old) == 0) {
    fchmod(file_.get(), old.st_mode & 0777);
  }
}

AtomicFile::~AtomicFile() { unlink(staged_.c_str()); }

// A file without a name leaves nothing behind if the process is killed while writing.
int AtomicFile::open_staged(Access access) {
  int file = open_unnamed_file(staged_.parent_path());
  is_unnamed_ = file >= 0;
  const mode_t mode = access == Access::owner_only ? 0600 : 0666;
  if (!is_unnamed_) file = open(staged_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  check(file >= 0);
  if (access == Access::owner_only) fchmod(file, 0600);
  return file;
}

void AtomicFile::check(bool succeeded) const {
  if (succeeded) return;
  const ErrorCode code = errno == EEXIST ? ErrorCode::usage : ErrorCode::internal;
  const std::string cause = last_system_error();
  fail(code, "cannot write ", path_, ": ", cause);
}

void AtomicFile::append(std::string_view content) const { check(file_.write_all(content)); }

Bytes AtomicFile::read_back() const {
  return Bytes::of_descriptor(file_.get(), ErrorCode::internal,
                              std::numeric_limits<std::uint64_t>::max());
}

void AtomicFile::commit(IfExists if_exists) const {
  check(fsync(file_.get()) == 0);
  publish(if_exists);
}

void AtomicFile::publish(IfExists if_exists) const {
  if (if_exists == IfExists::refuse) {
    check(is_unnamed_ ? name_unnamed_file(file_.get(), path_) : rename_if_absent(staged_, path_));
  } else {
    check(!is_unnamed_ || name_unnamed_file(file_.get(), staged_));
    check(std::rename(staged_.c_str(), path_.c_str()) == 0);
  }
}

void write_file(const std::filesystem::path& path, std::string_view content, IfExists if_exists) {
  const AtomicFile file(path);
  file.append(content);
  file.commit(if_exists);
}

}  // namespace hushpage
