#include <map>

#include "layout/tables.h"

namespace hushpage::layout {
namespace {

// Gives each cell its column, as HTML does. 0 unless the cells fill a rectangle.
std::size_t place_cells(std::vector<Slot>& slots, std::size_t rows) {
  std::vector<std::size_t> filled;  // For each column, the rows so far.
  std::size_t column = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    Cell& cell = slots[i].cell;
    if (i > 0 && cell.row != slots[i - 1].cell.row) column = 0;
    while (column < filled.size() && filled[column] > cell.row) ++column;
    cell.column = column;
    cell.row_span = std::min(cell.row_span, rows - cell.row);
    filled.resize(std::max(filled.size(), column + cell.column_span));
    for (; column < cell.column + cell.column_span; ++column) {
      if (filled[column] != cell.row) return 0;
      filled[column] += cell.row_span;
    }
  }
  return std::ranges::count(filled, rows) == std::ssize(filled) ? filled.size() : 0;
}

// Each cell lies beside the one before it in its row. A table that only lays out a page has few
// cells for its words.
bool is_sound(const std::vector<Slot>& slots) {
  const Slot* last = nullptr;
  std::size_t words = 0;
  std::size_t filled = 0;
  for (const Slot& slot : slots) {
    if (slot.fragments.empty()) continue;
    if (last != nullptr && last->cell.row == slot.cell.row &&
        box_of(last->fragments).right > box_of(slot.fragments).left + slot.fragments[0].size)
      return false;
    last = &slot;
    words += words_of(slot.fragments).size();
    ++filled;
  }
  return filled >= 3 && words < 60 * filled;
}

}  // namespace

std::vector<Block> take_tagged_tables(const Evidence& page, WordIds& words) {
  const auto table_of_word = [&](std::size_t id) {
    return page.words[id].tag == kNoIndex || page.tags.empty()
               ? kNoIndex
               : page.tags[page.words[id].tag].table;
  };
  std::map<int, WordIds> by_tag;
  for (const std::size_t id : words) {
    if (table_of_word(id) != kNoIndex) by_tag[page.words[id].tag].push_back(id);
  }
  std::map<int, std::vector<Slot>> by_table;
  for (std::size_t i = 0; i < page.tags.size(); ++i) {
    const Tag& tag = page.tags[i];
    if (tag.table == kNoIndex) continue;
    by_table[tag.table].push_back(
        {{.row = tag.row, .row_span = tag.row_span, .column_span = tag.column_span},
         fragments_of(page, by_tag[static_cast<int>(i)])});
  }
  std::vector<Block> tables;
  for (auto& table : by_table) {
    std::vector<Slot>& slots = table.second;
    const std::size_t rows = slots.back().cell.row + 1;
    const std::size_t columns = rows > 1 ? place_cells(slots, rows) : 0;
    if (columns < 2 || !is_sound(slots)) continue;
    tables.push_back(table_of(page, std::move(slots), rows, columns));
    std::erase_if(words, [&](std::size_t id) { return table_of_word(id) == table.first; });
  }
  return tables;
}

}  // namespace hushpage::layout
