#include "jobs/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include "catalog/names.h"

namespace hushpage {

namespace fs = std::filesystem;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status = {};
  if ((is_standard_input(path) ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0)
    return std::nullopt;
  return FileIdentity{status.st_dev, status.st_ino};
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

ReportFile::ReportFile(fs::path path, const OutputGuard& guard)
    : path_(std::move(path)), if_exists_(guard.if_exists()) {
  if (path_.empty()) return;
  make_writable_folder(path_.parent_path());
  if (!guard.should_write(path_))
    fail(ErrorCode::usage, path_, " already exists. Give this run's report another name.");
}

void ReportFile::write(std::string_view content) const {
  if (!path_.empty()) write_file(path_, content, if_exists_);
}

}  // namespace hushpage
