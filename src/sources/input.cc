#include "sources/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <memory>

#include "base/fail.h"
#include "base/scratch_file.h"

namespace hushpage::sources {
namespace {

Input of_stream(int descriptor) {
  const auto copy = std::make_shared<ScratchFile>();
  std::array<char, 1 << 16> chunk{};
  while (const ssize_t count = read(descriptor, chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) fail(ErrorCode::interrupted, "interrupted");
    if (count < 0) fail(ErrorCode::input, last_system_error());
    copy->append({chunk.data(), static_cast<std::size_t>(count)});
  }
  return {[copy](std::uint64_t offset, std::size_t count) { return copy->read(offset, count); },
          copy->size()};
}

}  // namespace

Input Input::of_file(const std::filesystem::path& path) {
  if (path == "-") return of_stream(STDIN_FILENO);
  const auto file = std::make_shared<Descriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (!*file || fstat(file->get(), &status) != 0) fail(ErrorCode::input, last_system_error());
  if (S_ISCHR(status.st_mode) && isatty(file->get()) == 0) fail(ErrorCode::input, "it is a device");
  if (!S_ISREG(status.st_mode)) return of_stream(file->get());
  const auto read = [file](std::uint64_t offset, std::size_t count) {
    std::string bytes;
    if (!file->read_at(offset, count, bytes)) fail(ErrorCode::input, last_system_error());
    return bytes;
  };
  return {read, static_cast<std::uint64_t>(status.st_size), true};
}

Input Input::of_memory(std::string_view bytes) {
  const auto read = [bytes](std::uint64_t offset, std::size_t count) {
    return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), count));
  };
  return {read, bytes.size()};
}

}  // namespace hushpage::sources
