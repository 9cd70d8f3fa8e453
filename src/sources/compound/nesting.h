#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "sources/compound/format.h"

namespace hushpage::sources {

/// Keeps one file, with all that is nested in it, within the limits.
class Nesting {
 public:
  explicit Nesting(const File& outermost);

  /// Gives a nested file its bytes. `depth` is 1 for a file of the outermost. Past a limit of the
  /// whole, it throws LimitError; any other error concerns this file alone.
  /// With a `store`, the bytes wait there and not in memory.
  File open(const NestedFile& nested, std::size_t depth, ScratchFile* store = nullptr);

 private:
  void count_inflated_bytes(const Input& input);

  std::uint64_t bytes_left_;
  std::size_t files_ = 0;
};

}  // namespace hushpage::sources
