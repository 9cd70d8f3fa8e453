#include "document/passage.h"

#include <algorithm>

namespace hushpage {

std::string column_name(std::size_t column) {
  std::string name;
  for (; column > 0; column = (column - 1) / 26)
    name.insert(name.begin(), static_cast<char>('A' + (column - 1) % 26));
  return name;
}

Passage::CellPlace Passage::cell_at(std::size_t offset) const {
  constexpr std::size_t kLongestRow = std::size_t{1} << 16;
  if (!is_table) return {};
  const auto later =
      std::ranges::upper_bound(sheet_rows, offset, {}, [](const auto& row) { return row.first; });
  CellPlace place = later == sheet_rows.begin() ? CellPlace() : (later - 1)->second;
  const std::size_t first = offset - std::min(offset, kLongestRow);
  const std::string_view before = Range{first, offset}.in(text);
  const std::size_t row_end = before.rfind(kRowEnd);
  if (row_end != std::string_view::npos || first == 0)
    place.column = 1 + std::ranges::count(before.substr(row_end + 1), kCellEnd);
  return place;
}

}  // namespace hushpage
