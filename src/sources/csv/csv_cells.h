#pragma once

// Our own, since a redaction must know where each character of a cell lies in the file.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sources/text/piece_input.h"

namespace hushpage::sources {

/// Walks through the rows and cells of CSV, whatever its separator.
class CsvCells {
 public:
  explicit CsvCells(Decoder decoder);

  PieceInput& input() { return in_; }
  bool is_at_separator() { return in_.peek() == separator_; }

  /// Calls `use` with each cell of the next row: its place without its quotes, and its column.
  /// Text after a closing quote is malformed, and comes as a second cell of that column.
  template <typename Use>
  void read_row(const Use& use) {
    std::size_t column = 0;
    for (bool has_more = !is_at_row_end(); has_more;
         has_more = in_.take_if({&separator_, 1}), ++column) {
      const std::optional<Range> quoted = take_quoted_text();
      if (quoted) use(*quoted, Quoting::csv_quoted, column);
      if (!quoted || (!is_at_separator() && !is_at_row_end()))
        use(take_bare_text(), Quoting::csv_bare, column);
    }
    if (!in_.take_if("\r\n") && in_.peek() != PieceInput::kEnd) in_.take();
  }

 private:
  bool is_at_row_end();
  Range take_bare_text();
  /// Nothing if the cell has no quotes.
  std::optional<Range> take_quoted_text();

  PieceInput in_;
  char separator_ = ',';
};

/// With the text of each cell.
void for_each_csv_row(Decoder decoder, const std::function<void(std::vector<std::string>)>& use);

}  // namespace hushpage::sources
