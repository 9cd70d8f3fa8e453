#include "sources/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <optional>

#include "base/digest.h"
#include "base/fail.h"
#include "base/limits.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 16;

struct stat status_of(const Descriptor& file) {
  struct stat status = {};
  if (!file || fstat(file.get(), &status) != 0) fail(ErrorCode::input, last_system_error());
  return status;
}

std::string read_from(const Descriptor& file, std::uint64_t offset, std::size_t count) {
  std::string bytes;
  if (!file.read_at(offset, count, bytes)) fail(ErrorCode::input, last_system_error());
  return bytes;
}

// Empty at the end.
std::string read_some(int descriptor) {
  std::array<char, kChunkBytes> chunk{};
  const ssize_t count = read(descriptor, chunk.data(), chunk.size());
  if (count < 0 && errno == EINTR) fail(ErrorCode::interrupted, "interrupted");
  if (count < 0) fail(ErrorCode::input, last_system_error());
  return {chunk.data(), static_cast<std::size_t>(count)};
}

Input of_stream(int descriptor, std::string_view start = "") {
  const auto copy = std::make_shared<ScratchFile>();
  copy->append(start);
  for (std::string part; !(part = read_some(descriptor)).empty();) copy->append(part);
  return Input::of_scratch(copy);
}

}  // namespace

Bytes read_input(const std::filesystem::path& path) {
  return path == "-" ? Bytes::of_descriptor(STDIN_FILENO, ErrorCode::input, limits::kFileBytes)
                     : Bytes::of_file(path, ErrorCode::input, limits::kFileBytes);
}

Bytes take_input(std::string content) {
  Bytes::check_size(content.size(), ErrorCode::input, limits::kFileBytes);
  return Bytes(std::move(content));
}

void refuse_changed_file() { fail(ErrorCode::input, "it changed while it was being read"); }

Input Input::of_file(const std::filesystem::path& path) {
  if (path == "-") return of_stream(STDIN_FILENO);
  const auto file = std::make_shared<std::optional<Descriptor>>();
  const struct stat status = status_of(file->emplace(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
  const int descriptor = (*file)->get();
  if (S_ISCHR(status.st_mode) && isatty(descriptor) == 0) fail(ErrorCode::input, "it is a device");
  if (!S_ISREG(status.st_mode)) return of_stream(descriptor);
  const auto read = [file, path, size = status.st_size](std::uint64_t offset, std::size_t count) {
    if (!*file &&
        status_of(file->emplace(open(path.c_str(), O_RDONLY | O_CLOEXEC))).st_size != size)
      refuse_changed_file();
    return read_from(**file, offset, count);
  };
  return {read, static_cast<std::uint64_t>(status.st_size), [file] { file->reset(); }, {}, path};
}

std::string read_some_standard_input() { return read_some(STDIN_FILENO); }

Input Input::of_standard_input(std::string_view start) { return of_stream(STDIN_FILENO, start); }

Input Input::of_memory(std::string_view bytes) {
  const auto read = [bytes](std::uint64_t offset, std::size_t count) {
    return std::string(bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), count));
  };
  return {read, bytes.size()};
}

Input Input::of_bytes(const Bytes& bytes) {
  Input input = of_memory(bytes.view());
  input.bytes = bytes;
  return input;
}

Input Input::appended_to(ScratchFile& file, std::string_view bytes) {
  const std::uint64_t start = file.size();
  file.append(bytes);
  const auto read = [&file, start, size = bytes.size()](std::uint64_t offset, std::size_t count) {
    return offset >= size
               ? ""
               : file.read(start + offset, std::min<std::uint64_t>(count, size - offset));
  };
  return {read, bytes.size()};
}

Input Input::of_scratch(const std::shared_ptr<const ScratchFile>& file) {
  return {[file](std::uint64_t offset, std::size_t count) { return file->read(offset, count); },
          file->size()};
}

Input Input::of_descriptor(int descriptor) {
  const auto file = std::make_shared<Descriptor>(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  return {
      [file](std::uint64_t offset, std::size_t count) { return read_from(*file, offset, count); },
      static_cast<std::uint64_t>(status_of(*file).st_size)};
}

Bytes Input::whole() const {
  if (bytes) return *bytes;
  if (!path.empty()) return read_input(path);
  Bytes::check_size(size, ErrorCode::input, limits::kFileBytes);
  return Bytes(read(0, size));
}

void Input::for_each_chunk(const std::function<void(std::string_view)>& use) const {
  for (std::uint64_t offset = 0; offset < size; offset += kChunkBytes)
    use(read(offset, std::min<std::uint64_t>(kChunkBytes, size - offset)));
}

std::string Input::sha256() const {
  Digest digest;
  for_each_chunk([&](std::string_view chunk) { digest.add(chunk); });
  return digest.finish();
}

}  // namespace hushpage::sources
