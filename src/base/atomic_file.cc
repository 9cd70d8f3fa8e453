#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <random>

#include "base/descriptor.h"
#include "base/fail.h"
#include "base/platform.h"

namespace hushpage {

void write_file(const std::filesystem::path& path, std::string_view content, IfExists if_exists) {
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  const std::filesystem::path staged = folder / concat(".hushpage-", std::random_device()());
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    const ErrorCode code = errno == EEXIST ? ErrorCode::usage : ErrorCode::internal;
    const std::string cause = last_system_error();
    unlink(staged.c_str());
    fail(code, "cannot write ", path, ": ", cause);
  };

  // A file without a name leaves nothing behind if the process is killed while writing.
  const int unnamed = open_unnamed_file(folder);
  const Descriptor file(
      unnamed >= 0 ? unnamed : open(staged.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
  check(static_cast<bool>(file));
  // A result that the user made private stays private when it is replaced.
  if (struct stat old = {}; stat(path.c_str(), &old) == 0) fchmod(file.get(), old.st_mode & 0777);
  check(file.write_all(content) && fsync(file.get()) == 0);

  if (if_exists == IfExists::refuse) {
    check(unnamed >= 0 ? name_unnamed_file(unnamed, path) : rename_if_absent(staged, path));
  } else {
    check(unnamed < 0 || name_unnamed_file(unnamed, staged));
    check(std::rename(staged.c_str(), path.c_str()) == 0);
  }
}

}  // namespace hushpage
