#include "document/table.h"

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"

namespace hushpage {

void check_table_size(std::size_t rows, std::size_t columns) {
  if (std::max(rows, columns) > limits::kTableCells || rows * columns > limits::kTableCells) {
    fail(ErrorCode::input, "a table of ", rows, " by ", columns, " is past the limit of ",
         limits::kTableCells, " cells");
  }
}

Grid::Grid(const Table& table) : columns_(table.columns), slots_(table.rows * table.columns) {
  for (const Cell& cell : table.cells) {
    for (std::size_t row = cell.row; row < cell.row + cell.row_span; ++row) {
      std::fill_n(&slots_[row * columns_ + cell.column], cell.column_span, &cell);
    }
  }
  fillers_.reserve(std::ranges::count(slots_, nullptr));
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i] == nullptr)
      slots_[i] = &fillers_.emplace_back(Cell{"", i / columns_, i % columns_});
  }
}

}  // namespace hushpage
