#include "layout/tables.h"

#include "layout/composition.h"
#include "text/unicode.h"

namespace hushpage::layout {

Block table_of(const Evidence& page, std::vector<Slot> slots, std::size_t rows,
               std::size_t columns) {
  check_table_size(rows, columns);
  Block block{.kind = BlockKind::table, .table = {rows, columns}};
  std::string all;
  for (Slot& slot : slots) {
    Composition composition = compose(page, slot.fragments);
    all += composition.text;
    slot.cell.text = std::move(composition.text);
    slot.cell.words = std::move(composition.words);
    block.table.cells.push_back(std::move(slot.cell));
  }
  block.is_right_to_left = is_mostly_right_to_left(all);
  std::vector<Cell>& cells = block.table.cells;
  // Two columns are as often labels and their values.
  const bool has_header = std::ranges::all_of(cells, [&](const Cell& cell) {
    return cell.row > 0 || cell.words.empty() ||
           (has_letter(cell.text) && !cell.text.ends_with(':') &&
            (columns > 2 || page.words[cell.words[0].word].is_bold));
  });
  for (Cell& cell : cells) {
    if (has_header && cell.row == 0) cell.role = CellRole::column_header;
    if (block.is_right_to_left) cell.column = columns - cell.column - cell.column_span;
  }
  std::ranges::sort(cells, {}, [](const Cell& cell) { return std::pair(cell.row, cell.column); });
  return block;
}

}  // namespace hushpage::layout
