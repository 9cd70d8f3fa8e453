#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/descriptor.h"

namespace hushpage {

/// $TMPDIR, or /tmp.
std::string scratch_folder();
/// A new file there that has no name, or -1.
int open_scratch_file();

/// Bytes that are written once and read back. Up to a few megabytes they stay in memory; beyond
/// that they go to a file in $TMPDIR that has no name, and so ends with the process.
class ScratchFile {
 public:
  void append(std::string_view bytes);
  std::uint64_t size() const { return written_ + held_.size(); }
  /// Fewer than `count` only at the end.
  std::string read(std::uint64_t offset, std::size_t count) const;
  /// Of the bytes from `begin` to `end`, without their line feeds.
  void for_each_line(std::uint64_t begin, std::uint64_t end,
                     const std::function<void(std::string_view)>& use) const;

 private:
  std::unique_ptr<Descriptor> file_;
  std::uint64_t written_ = 0;
  std::string held_;  // Follows what is written.
};

}  // namespace hushpage
