#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "text/code_points.h"

namespace hushpage {

/// Bytes of a text, and the id of the word on the page that they came from.
struct WordSpan {
  Range place;
  std::size_t word = 0;
  bool operator==(const WordSpan&) const = default;
};

enum class CellRole { data, column_header, row_header, section };

struct Cell {
  std::string text;
  std::size_t row = 0, column = 0;
  std::size_t row_span = 1, column_span = 1;
  CellRole role = CellRole::data;
  std::vector<WordSpan> words;
  bool operator==(const Cell&) const = default;
};

struct Table {
  std::size_t rows = 0, columns = 0;
  std::vector<Cell> cells;  ///< Each lies within the table. Slots may be left uncovered.
  bool operator==(const Table&) const = default;
};

/// Refuses a table past the limit on cells.
void check_table_size(std::size_t rows, std::size_t columns);

/// For each slot, the cell that covers it. An uncovered slot gets an empty cell.
class Grid {
 public:
  explicit Grid(const Table& table);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  const Cell& at(std::size_t row, std::size_t column) const {
    return *slots_[row * columns_ + column];
  }
  /// True in a cell's top left slot.
  bool starts(std::size_t row, std::size_t column) const {
    return at(row, column).row == row && at(row, column).column == column;
  }

 private:
  std::size_t columns_;
  std::vector<const Cell*> slots_;
  std::vector<Cell> fillers_;
};

}  // namespace hushpage
