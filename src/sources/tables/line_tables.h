#pragma once

#include <span>
#include <vector>

#include "sources/tables/table_labels.h"
#include "sources/text/piece_builder.h"

namespace hushpage::sources {

/// Finds the tables within prose, and states their cells: those of bars or tabs, those that spaces
/// align, and those of commas or semicolons that have a label in their first line.
class LineTables {
 public:
  /// For a part of the passage so far. `raw` is the piece's text. A table may go on in the next
  /// call.
  void add(Range part, std::string_view raw, PieceBuilder& out);

 private:
  enum class Kind { none, bars, aligned, separated };
  struct Row {
    Kind kind = Kind::none;
    Range line;
    std::vector<Range> cells;
  };
  struct Text;

  Row read_row(const Text& text, Range line);
  void add_row(Row row, PieceBuilder& out);
  void align_rows(const Passage& passage);
  void state_rows(PieceBuilder& out);
  void end_table(PieceBuilder& out);

  TableLabels labels_;
  Kind kind_ = Kind::none;
  char separator_ = ',';
  std::size_t width_ = 0;
  bool follows_gap_ = false;
  std::vector<Range> spans_;  // Of an aligned header's cells, in characters from the line's start.
  std::vector<std::vector<Range>> rows_;  // Not yet stated.
  std::vector<std::size_t> line_starts_;
};

/// A quick test for a single value. In a cell, one line is no table.
bool may_hold_table(std::string_view value, bool is_cell);

}  // namespace hushpage::sources
