#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace hushpage::sources {

/// Bytes that can be read more than once, a part at a time.
struct Input {
  /// A pipe, or "-" for standard input, is first read to its end. A failure gives the cause alone.
  static Input of_file(const std::filesystem::path& path);
  /// `bytes` must outlive it.
  static Input of_memory(std::string_view bytes);

  /// Gives fewer than `count` only at the end.
  std::function<std::string(std::uint64_t offset, std::size_t count)> read;
  std::uint64_t size = 0;
  bool can_be_reopened = false;
};

}  // namespace hushpage::sources
