#pragma once

#include "layout/tables.h"

namespace hushpage::layout {

struct Row {
  std::vector<Slot> slots;  ///< From the left. None is empty.
  Box box;
};

/// What borders tell of some lines that lie between two of them.
enum class Ruling {
  none,      ///< Each line may be a row.
  header,    ///< They are the header.
  each_row,  ///< They are one row, unless they plainly hold several.
};

/// Joins the lines of cells that wrap.
std::vector<Row> rows_of(const Evidence& page, std::vector<Row> lines, std::size_t columns,
                         Ruling ruling);

}  // namespace hushpage::layout
