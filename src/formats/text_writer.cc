#include <algorithm>

#include "formats/prose.h"
#include "formats/writers.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

std::string write_block(const Block& block, std::size_t list_depth);

std::string write_blocks(const std::vector<Block>& blocks, std::string_view separator,
                         std::size_t list_depth = 0) {
  return join_blocks(blocks, separator,
                     [&](const Block& block) { return write_block(block, list_depth); });
}

std::string write_text_table(const Table& table) {
  const Grid grid(table);
  std::vector<std::string> lines(table.rows);
  for (std::size_t row = 0; row < table.rows; ++row) {
    for (std::size_t column = 0; column < table.columns; ++column) {
      std::string text = grid.starts(row, column) ? grid.at(row, column).text : "";
      std::ranges::replace_if(
          text, [](char c) { return c == '\t' || c == '\n'; }, ' ');
      lines[row].append(column > 0 ? "\t" : "").append(text);
    }
  }
  return join(lines, "\n");
}

std::string write_list(const Block& list, std::size_t depth) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < list.children.size(); ++i) {
    const Block& item = list.children[i];
    const bool is_item = item.kind == BlockKind::list_item;
    lines.push_back((is_item ? std::string(4 * depth, ' ') + list_marker(list, i) + " " : "") +
                    write_block(item, depth + 1));
  }
  return join(lines, "\n");
}

std::string write_block(const Block& block, std::size_t list_depth) {
  switch (block.kind) {
    case BlockKind::list: return write_list(block, list_depth);
    case BlockKind::inline_run: return write_blocks(block.children, "");
    case BlockKind::list_item:
      return join({plain_text_of(block), write_blocks(block.children, "\n", list_depth)}, "\n");
    default: break;
  }
  const char* box = block.kind == BlockKind::checkbox_selected     ? "[x] "
                    : block.kind == BlockKind::checkbox_unselected ? "[ ] "
                                                                   : "";
  return join(
      {write_blocks(block.captions, " "), box + plain_text_of(block), block.undecoded,
       block.picture.smiles, write_text_table(block.table), join(field_lines(block.fields), "\n"),
       write_blocks(block.footnotes, "\n\n"), write_blocks(block.children, "\n\n", list_depth)},
      "\n\n");
}

}  // namespace

std::string write_text(const Document& document) {
  std::vector<std::string> pages;
  pages.reserve(document.pages.size());
  for (const Page& page : document.pages) {
    if (!pages.empty()) pages.push_back(document.page_break);
    pages.push_back(write_blocks(page.blocks, "\n\n"));
  }
  const std::string text = join(pages, "\n\n");
  return text.empty() ? text : text + "\n";
}

}  // namespace hushpage
