#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "hushpage/error.h"

namespace hushpage {

/// Any bytes. Between processes a plain std::string is text, and arrives as valid UTF-8.
struct Binary {
  std::string bytes;
};

/// Immutable bytes, mapped from a file or held in memory. Copies share them.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string content);

  /// Maps a regular file, and reads anything else (a pipe, standard input) to its end.
  /// A failure has the code `on_failure` and gives the cause alone: the caller names the file.
  static Bytes of_file(const std::filesystem::path& path, ErrorCode on_failure,
                       std::uint64_t limit = std::numeric_limits<std::uint64_t>::max());
  static Bytes of_descriptor(int descriptor, ErrorCode on_failure, std::uint64_t limit);
  static void check_size(std::uint64_t size, ErrorCode on_failure, std::uint64_t limit);

  std::string_view view() const { return {data_.get(), size_}; }
  const std::uint8_t* data() const { return reinterpret_cast<const std::uint8_t*>(data_.get()); }
  std::size_t size() const { return size_; }
  /// Keeps the bytes valid, but not the file open.
  std::shared_ptr<const void> owner() const { return data_; }
  /// Keeps a long file from adding to the process's size as it is read. The bytes stay valid.
  void release_pages() const;
  /// Null unless it is a mapped file that another process can be given.
  const std::shared_ptr<const Descriptor>& read_only_file() const { return file_; }

 private:
  std::shared_ptr<const char> data_;
  std::size_t size_ = 0;
  bool is_mapped_ = false;
  std::shared_ptr<const Descriptor> file_;
};

}  // namespace hushpage
