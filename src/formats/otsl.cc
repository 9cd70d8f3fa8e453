#include "formats/otsl.h"

#include <algorithm>

#include "formats/doctags_scanner.h"

namespace hushpage::doctags {

void OtslBuilder::add(std::string_view tag, std::string text) {
  if (tag == "nl") {
    if (!rows_.back().empty()) rows_.emplace_back();
    if (text.empty()) return;
  }
  Slot& slot = rows_.back().emplace_back();
  slot.joins_left = text.empty() && (tag == "lcel" || tag == "xcel");
  slot.joins_up = text.empty() && (tag == "ucel" || tag == "xcel");
  if (tag == "ched") slot.role = CellRole::column_header;
  if (tag == "rhed") slot.role = CellRole::row_header;
  if (tag == "srow") slot.role = CellRole::section;
  slot.text = std::move(text);
}

// A cell grows into a row whose slots beneath it are all merges; a short row may lack the last
// ones.
bool OtslBuilder::claim_row(std::size_t row, const Cell& cell) {
  if (row >= rows_.size() || cell.column >= rows_[row].size()) return false;
  const auto first = rows_[row].begin() + static_cast<std::ptrdiff_t>(cell.column);
  const auto end =
      first + std::min(static_cast<std::ptrdiff_t>(cell.column_span), rows_[row].end() - first);
  return first->joins_up &&
         std::all_of(first, end, [](const Slot& slot) { return slot.joins_left || slot.joins_up; });
}

Table OtslBuilder::finish() {
  if (rows_.back().empty()) rows_.pop_back();
  Table table{rows_.size()};
  for (const std::vector<Slot>& row : rows_) table.columns = std::max(table.columns, row.size());
  check_table_size(table.rows, table.columns);

  std::vector<std::size_t> covered_until(table.columns);  // Per column, the first free row.
  for (std::size_t row = 0; row < table.rows; ++row) {
    std::vector<Slot>& slots = rows_[row];
    for (std::size_t column = 0; column < slots.size(); ++column) {
      if (slots[column].joins_left || slots[column].joins_up) continue;
      Cell cell{std::move(slots[column].text), row, column, 1, 1, slots[column].role};
      for (std::size_t next = column + 1;
           next < slots.size() && slots[next].joins_left && covered_until[next] <= row; ++next) {
        ++cell.column_span;
      }
      while (claim_row(row + cell.row_span, cell)) ++cell.row_span;
      std::fill_n(&covered_until[column], cell.column_span, row + cell.row_span);
      table.cells.push_back(std::move(cell));
    }
  }
  return table;
}

std::string write_otsl(const Table& table) {
  const Grid grid(table);
  std::string out;
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t column = 0; column < table.columns; ++column) {
      const Cell& cell = grid.at(row, column);
      if (!grid.starts(row, column)) {
        out += cell.row == row ? "<lcel>" : cell.column == column ? "<ucel>" : "<xcel>";
        continue;
      }
      switch (cell.text.empty() ? CellRole::data : cell.role) {
        case CellRole::data: out += cell.text.empty() ? "<ecel>" : "<fcel>"; break;
        case CellRole::column_header: out += "<ched>"; break;
        case CellRole::row_header: out += "<rhed>"; break;
        case CellRole::section: out += "<srow>"; break;
      }
      out += protect_text(cell.text);
    }
    out += "<nl>";
  }
  return out;
}

}  // namespace hushpage::doctags
