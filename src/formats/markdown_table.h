#pragma once

#include <string>
#include <vector>

#include "document/table.h"

namespace hushpage::markdown {

/// Laid out as docling-core does: stacked header rows become one, a spanning cell is repeated,
/// and columns of numbers are aligned to the right.
std::string write_table(const Table& table);

/// The same without padding, for a table that is to be cut between its rows.
struct TableLines {
  std::string header;  ///< With its rule.
  std::vector<std::string> rows;
  std::vector<std::string> rows_as_prose;  ///< A line for each cell: "Heading: text".
};
TableLines lines_of(const Table& table);

}  // namespace hushpage::markdown
