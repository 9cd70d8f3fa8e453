#include "layout/tables.h"

#include <utility>

#include "layout/composition.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {

bool are_contents(const Evidence& page, std::span<const Band> bands) {
  std::size_t entries = 0;
  std::size_t steps_back = 0;
  int last = 0;
  for (const Band& band : bands) {
    const WordIds words = words_of(band.fragments);
    if (words.size() < 2 || lines_of(band.fragments).size() > 2) continue;
    const std::string& number = page.words[words.back()].text;
    const auto titles = std::ranges::count_if(band.fragments, [&](const Fragment& fragment) {
      return fragment.box.width() > 3 * fragment.size;
    });
    if (!is_page_number(number) ||
        page.words[words.back()].box.right < bands.back().box.right - 3 * band.size) {
      if (band.fragments.size() > 1 && entries == 0) return false;  // A table's header.
      continue;
    }
    if (titles > 2 || band.fragments.size() > 3 || !has_letter(text_of(page, words)) ||
        (band.fragments.size() == 3 && is_figure(text_of(page, band.fragments[1].words))))
      return false;
    const int value = is_ascii_digit(number[0]) ? std::stoi(number) : 0;
    steps_back += value < std::exchange(last, value) ? 1 : 0;
    ++entries;
  }
  return entries >= 3 && 2 * entries > bands.size() && steps_back <= entries / 12;
}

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
  std::size_t header_rows = has_header ? 1 : 0;
  for (const Cell& cell : cells) {
    if (has_header && cell.row == 0 && cell.row_span < std::min<std::size_t>(rows, 4))
      header_rows = std::max(header_rows, cell.row_span);
  }
  for (Cell& cell : cells) {
    if (cell.row < header_rows) cell.role = CellRole::column_header;
    if (block.is_right_to_left) cell.column = columns - cell.column - cell.column_span;
  }
  std::ranges::sort(cells, {}, [](const Cell& cell) { return std::pair(cell.row, cell.column); });
  return block;
}

}  // namespace hushpage::layout
