#pragma once

#include <vector>

#include "pii/recognizers/labels.h"
#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {

/// The headings of a table that may go on in the next passage.
struct OpenTable {
  struct Column {
    Heading heading;
    Range span;  ///< In its line, for a table that spaces align.
  };
  std::vector<Column> columns;
  bool is_aligned = false;
};

void find_in_tables(const Search& search, Claims& claims);

}  // namespace hushpage::pii
