#pragma once

#include <vector>

#include "base/geometry.h"

namespace hushpage::layout {

/// Finds the boxes in a part of a page without looking at all of them.
class BoxIndex {
 public:
  explicit BoxIndex(std::vector<Box> boxes);

  /// The indices of the boxes that overlap or touch `area`, in order.
  std::vector<std::size_t> touching(const Box& area) const;

 private:
  template <typename Visit>
  void for_each_tile(const Box& area, const Visit& visit) const;

  std::vector<Box> boxes_;
  Box extent_;
  std::size_t side_ = 1;  // The extent is cut into side_ by side_ tiles.
  std::vector<std::vector<std::size_t>> tiles_;
};

}  // namespace hushpage::layout
