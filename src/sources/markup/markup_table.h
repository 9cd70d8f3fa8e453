#pragma once

#include <cstdint>
#include <vector>

#include "sources/tables/table_labels.h"
#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Collects the cells of one table of markup into rows, and states their fields.
class MarkupTable {
 public:
  struct Span {
    std::size_t columns = 1, rows = 1;
  };

  /// `row` tells the rows apart.
  void add_cell(Range place, std::uint64_t row, Span span);
  /// For the cells so far. The table may go on in the next piece.
  void state_fields(PieceBuilder& out);

 private:
  TableLabels labels_;
  std::vector<std::vector<Range>> rows_;
  std::uint64_t row_ = 0;
  std::size_t column_ = 0;
  std::vector<std::size_t> rows_taken_;  // For each column: by a cell above, from this row on.
};

}  // namespace hushpage::sources
