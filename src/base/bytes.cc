#include "base/bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>

#include "base/descriptor.h"
#include "base/fail.h"
#include "base/platform.h"

namespace hushpage {

Bytes::Bytes(std::string content) : size_(content.size()) {
  const auto owner = std::make_shared<const std::string>(std::move(content));
  data_ = {owner, owner->data()};
}

void Bytes::check_size(std::uint64_t size, ErrorCode on_failure, std::uint64_t limit) {
  if (size > limit) fail(on_failure, "it is larger than the limit of ", limit >> 20, " MiB");
}

void Bytes::release_pages() const {
  if (is_mapped_) release_mapped_file(data_.get(), size_);
}

Bytes Bytes::of_file(const std::filesystem::path& path, ErrorCode on_failure, std::uint64_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail(on_failure, last_system_error());
  return of_descriptor(file.get(), on_failure, limit);
}

Bytes Bytes::of_descriptor(int descriptor, ErrorCode on_failure, std::uint64_t limit) {
  struct stat status = {};
  if (fstat(descriptor, &status) != 0) fail(on_failure, last_system_error());

  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    Bytes bytes;
    bytes.is_mapped_ = true;
    bytes.size_ = static_cast<std::size_t>(status.st_size);
    check_size(bytes.size_, on_failure, limit);
    void* memory = mmap(nullptr, bytes.size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (memory == MAP_FAILED) fail(on_failure, last_system_error());
    bytes.data_ = {static_cast<char*>(memory),
                   [size = bytes.size_](char* at) { munmap(at, size); }};
    if (const int again = open_again_to_read(descriptor); again >= 0)
      bytes.file_ = std::make_shared<Descriptor>(again);
    return bytes;
  }

  std::string content;
  std::array<char, 1 << 16> chunk{};
  while (const ssize_t count = read(descriptor, chunk.data(), chunk.size())) {
    if (count < 0 && errno == EINTR) fail(ErrorCode::interrupted, "interrupted");
    if (count < 0) fail(on_failure, last_system_error());
    check_size(content.size() + static_cast<std::size_t>(count), on_failure, limit);
    content.append(chunk.data(), static_cast<std::size_t>(count));
  }
  return Bytes(std::move(content));
}

}  // namespace hushpage
