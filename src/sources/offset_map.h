#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace hushpage::sources {

/// From these places on, a text and what it was made from run alike. Both count code points.
struct Shift {
  std::size_t made, original;
};

/// From a place in a text to the place in what it was made from. Without shifts, they are the same.
struct OffsetMap {
  /// An end is placed by the character before it.
  std::size_t operator()(std::size_t place, bool is_end) const {
    if (shifts.empty()) return place;
    const auto after =
        std::ranges::upper_bound(shifts, is_end && place > 0 ? place - 1 : place, {}, &Shift::made);
    return after == shifts.begin() ? 0 : (after - 1)->original + (place - (after - 1)->made);
  }

  std::vector<Shift> shifts;
};

}  // namespace hushpage::sources
