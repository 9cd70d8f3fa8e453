#include "jobs/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "jobs/input_files.h"

namespace hushpage {

namespace fs = std::filesystem;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status = {};
  if ((is_standard_input(path) ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0)
    return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
}

fs::path full_path(const fs::path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute(path, ignored), ignored);
}

void make_writable_folder(const fs::path& folder) {
  if (folder.empty()) return make_writable_folder(".");
  std::error_code error;
  create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) {
    fail(ErrorCode::usage, "cannot write to the folder ", folder, ": ",
         error ? error.message() : last_system_error());
  }
}

void OutputGuard::protect(const fs::path& input) {
  if (const auto identity = identity_of(input)) inputs_.insert(*identity);
}

bool OutputGuard::should_write(const fs::path& output) const {
  std::error_code error;
  const fs::file_status status = symlink_status(output, error);
  if (status.type() == fs::file_type::not_found) return true;
  if (error) fail(ErrorCode::usage, "cannot write ", output, ": ", error.message());
  if (is_directory(status)) fail(ErrorCode::usage, "cannot write ", output, ": it is a folder");
  if (const auto identity = identity_of(output); identity && inputs_.contains(*identity)) {
    fail(ErrorCode::usage, "cannot write ", output,
         ": it is an input. Choose another folder with -o.");
  }
  if (existing_ == ExistingOutput::refuse) {
    fail(ErrorCode::usage, output, " already exists. Pass --overwrite or --skip-existing.");
  }
  return existing_ == ExistingOutput::overwrite;
}

}  // namespace hushpage
