#pragma once

#include <vector>

#include "document/document.h"

namespace hushpage::sources {

/// Turns the cells of a sheet or a CSV file into a document's blocks. An empty row ends a table,
/// unless what follows goes on in the same columns. Empty columns are left out, and a cell that
/// stands alone above a table is a paragraph.
class TableBlocks {
 public:
  /// Row by row. Its place is that in the sheet; an empty one is passed over.
  void add(hushpage::Cell cell);
  /// Makes a cell that was added span further rows and columns.
  void merge(std::size_t row, std::size_t column, std::size_t rows, std::size_t columns);

  std::vector<Block> finish() &&;

 private:
  std::vector<hushpage::Cell> cells_;
};

}  // namespace hushpage::sources
