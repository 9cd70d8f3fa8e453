#pragma once

#include <vector>

#include "document/passage.h"
#include "pii/recognizers/labels.h"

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

/// Values under a column's heading, or beside a label in the cell before: in CSV, and in prose in
/// tables of bars, tabs or aligned spaces.
void find_in_tables(const Tokens& tokens, const Passage& passage, OpenTable& table,
                    std::vector<Claim>& claims);

/// Where `claims` make names of most of a column, its other cells of that look are names too.
void find_in_name_columns(const Tokens& tokens, bool is_table, std::vector<Claim>& claims);

}  // namespace hushpage::pii
