#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>

namespace hushpage {

/// Owns a file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int value) : value_(value) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (value_ >= 0) close(value_);
  }

  int get() const { return value_; }
  explicit operator bool() const { return value_ >= 0; }

  /// On failure errno says why.
  [[nodiscard]] bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(value_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
  }

  /// Fills `bytes` with `count` bytes, or with those up to the end. On failure errno says why.
  [[nodiscard]] bool read_at(std::uint64_t offset, std::size_t count, std::string& bytes) const {
    bytes.resize(count);
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t got =
          pread(value_, &bytes[done], count - done, static_cast<off_t>(offset + done));
      if (got < 0 && errno != EINTR) return false;
      if (got == 0) bytes.resize(done);
      if (got > 0) done += static_cast<std::size_t>(got);
    }
    return true;
  }

 private:
  int value_;
};

}  // namespace hushpage
