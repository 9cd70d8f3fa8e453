#include "sources/tables/table_blocks.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

using Cells = std::span<hushpage::Cell>;

std::pair<std::size_t, std::size_t> place_of(const hushpage::Cell& cell) {
  return {cell.row, cell.column};
}

Cells first_row_of(Cells cells) {
  return cells.first(std::ranges::upper_bound(cells, cells.front().row, {}, &hushpage::Cell::row) -
                     cells.begin());
}

bool has_number(Cells row) {
  return std::ranges::any_of(row,
                             [](const hushpage::Cell& cell) { return !has_letter(cell.text); });
}

// The cells up to the first gap after which a title or another header stands.
Cells first_table_of(Cells cells) {
  Cells above = first_row_of(cells);
  const std::size_t width = above.size();
  for (Cells rest = cells.subspan(width); !rest.empty(); rest = rest.subspan(above.size())) {
    const Cells row = first_row_of(rest);
    const bool follows_gap = row.front().row > above.front().row + above.front().row_span;
    const bool goes_on = row.size() > 1 && row.front().column >= cells.front().column &&
                         (has_number(row) || (row.size() == width && !has_number(above)));
    if (follows_gap && !goes_on) return cells.first(cells.size() - rest.size());
    above = row;
  }
  return cells;
}

// Counts rows or columns without those in which no cell starts.
std::size_t close_gaps(Cells cells, std::size_t hushpage::Cell::*start,
                       std::size_t hushpage::Cell::*span) {
  std::vector<std::size_t> used;
  used.reserve(cells.size());
  for (const hushpage::Cell& cell : cells) used.push_back(cell.*start);
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  const auto rank = [&](std::size_t place) {
    return static_cast<std::size_t>(std::ranges::lower_bound(used, place) - used.begin());
  };
  for (hushpage::Cell& cell : cells) {
    cell.*span = rank(cell.*start + cell.*span) - rank(cell.*start);
    cell.*start = rank(cell.*start);
  }
  return used.size();
}

Block table_of(Cells cells) {
  Block block{BlockKind::table};
  Table& table = block.table;
  table.rows = close_gaps(cells, &hushpage::Cell::row, &hushpage::Cell::row_span);
  table.columns = close_gaps(cells, &hushpage::Cell::column, &hushpage::Cell::column_span);
  if (table.rows * table.columns > limits::kSheetCells)
    fail_past_limit("a table has more cells than the limit of ", limits::kSheetCells);
  // A value may lie under a merged cell, which must not hide it.
  std::vector<hushpage::Cell*> covering(table.columns);
  for (hushpage::Cell& cell : cells) {
    if (cell.row == 0) cell.role = CellRole::column_header;
    for (hushpage::Cell*& above : std::span(covering).subspan(cell.column, cell.column_span)) {
      if (above != nullptr && above->row + above->row_span > cell.row)
        above->row_span = above->column_span = 1;
      above = &cell;
    }
  }
  table.cells.assign(std::make_move_iterator(cells.begin()), std::make_move_iterator(cells.end()));
  return block;
}

}  // namespace

void TableBlocks::add(hushpage::Cell cell) {
  if (trim(cell.text).empty()) return;
  if (cells_.size() == limits::kSheetCells)
    fail_past_limit("a table has more cells than the limit of ", limits::kSheetCells);
  cells_.push_back(std::move(cell));
}

void TableBlocks::merge(std::size_t row, std::size_t column, std::size_t rows,
                        std::size_t columns) {
  const auto cell = std::ranges::lower_bound(cells_, std::pair(row, column), {}, place_of);
  if (cell == cells_.end() || place_of(*cell) != std::pair(row, column)) return;
  cell->row_span = rows;
  cell->column_span = columns;
}

std::vector<Block> TableBlocks::finish() && {
  std::vector<Block> blocks;
  for (Cells rest = cells_; !rest.empty();) {
    Cells table = first_table_of(rest);
    rest = rest.subspan(table.size());
    const bool is_one_column = std::ranges::all_of(
        table, [&](const hushpage::Cell& cell) { return cell.column == table.front().column; });
    while (!table.empty() && first_row_of(table).size() == 1 &&
           (!is_one_column || table.size() == 1)) {
      blocks.push_back({BlockKind::text, std::move(table.front().text)});
      table = table.subspan(1);
    }
    if (!table.empty()) blocks.push_back(table_of(table));
  }
  return blocks;
}

}  // namespace hushpage::sources
