#pragma once

// What a worker finds when it starts, and how it asks for a file.

#include <array>

namespace hushpage::sandbox {

/// Its descriptors, besides the standard ones.
inline constexpr int kChannelSocket = 3;
inline constexpr int kFileSocket = 4;
inline constexpr int kLifeline =
    5;  ///< Nothing comes through it, but it ends when the parent does.

/// The exit code of a worker that has met its memory limit.
inline constexpr int kOutOfMemory = 12;

/// On kFileSocket. The answer is an errno, or 0 with a descriptor.
struct FileRequest {
  /// An empty path stands for a new scratch file, which has no name.
  std::array<char, 1024> path{};
};

}  // namespace hushpage::sandbox
