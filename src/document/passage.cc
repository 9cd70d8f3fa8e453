#include "document/passage.h"

#include <algorithm>

namespace hushpage {

std::string column_name(std::size_t column) {
  std::string name;
  for (; column > 0; column = (column - 1) / 26)
    name.insert(name.begin(), static_cast<char>('A' + (column - 1) % 26));
  return name;
}

Passage::Location Passage::location_at(std::size_t offset) const {
  constexpr std::size_t kLongestRow = std::size_t{1} << 16;
  const auto later =
      std::ranges::upper_bound(locations, offset, {}, [](const auto& one) { return one.first; });
  Location place = later == locations.begin() ? Location() : (later - 1)->second;
  if (!is_table || place.column > 0) return place;
  const std::size_t first = offset - std::min(offset, kLongestRow);
  const std::string_view before = Range{first, offset}.in(text);
  const std::size_t row_end = before.rfind(kRowEnd);
  if (row_end != std::string_view::npos || first == 0)
    place.column = 1 + std::ranges::count(before.substr(row_end + 1), kCellEnd);
  return place;
}

}  // namespace hushpage
