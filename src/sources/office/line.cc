#include "sources/office/line.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/prose.h"
#include "text/scripts.h"
#include "text/unicode.h"

namespace hushpage::office {

void Line::add(std::string_view text, const Style& style) {
  if (text.empty()) return;
  const bool goes_on = !parts_.empty() && parts_.back().kind == BlockKind::text &&
                       (parts_.back().style == style || trim(text).empty());
  if (!goes_on) parts_.push_back({.style = style});
  parts_.back().text +=
      style.superscript || style.subscript ? as_script(text, style.superscript) : text;
}

void Line::add_formula(std::string_view latex) {
  if (!trim(latex).empty()) parts_.push_back({BlockKind::formula, std::string(trim(latex))});
}

std::string Line::verbatim() const {
  std::string text;
  for (const Block& part : parts_)
    text += part.kind == BlockKind::formula ? "$" + part.text + "$" : part.text;
  return text;
}

std::string Line::plain() const { return std::string(trim(verbatim())); }

std::vector<Block> Line::as(BlockKind kind) const {
  const auto is_blank = [](const Block& part) { return trim(part.text).empty(); };
  std::vector<Block> parts(std::ranges::find_if_not(parts_, is_blank), parts_.end());
  while (!parts.empty() && is_blank(parts.back())) parts.pop_back();
  const bool has_words = std::ranges::any_of(
      parts, [&](const Block& part) { return part.kind == BlockKind::text && !is_blank(part); });
  if (!has_words && (parts.empty() || kind == BlockKind::text)) {
    std::erase_if(parts, is_blank);
    return parts;
  }
  Block block{.kind = kind, .is_right_to_left = is_mostly_right_to_left(verbatim())};
  const bool is_heading = kind == BlockKind::heading || kind == BlockKind::title;
  if (is_heading || (parts.size() == 1 && has_words)) {
    block.text = plain();
    block.style = is_heading ? Style() : parts[0].style;
    return {block};
  }
  parts.front().text.erase(0, parts.front().text.find_first_not_of(" \t\n"));
  parts.back().text.erase(parts.back().text.find_last_not_of(" \t\n") + 1);
  if (kind == BlockKind::text) block.kind = BlockKind::inline_run;
  block.children = kind == BlockKind::text
                       ? parts
                       : std::vector{Block{.kind = BlockKind::inline_run, .children = parts}};
  return {block};
}

void add_list_item(Block item, std::size_t level, std::vector<Block>& blocks) {
  const bool goes_on = !blocks.empty() && blocks.back().kind == BlockKind::list;
  if (goes_on && level > 0)
    return add_list_item(std::move(item), level - 1, blocks.back().children.back().children);
  if (!goes_on || blocks.back().children.back().is_numbered != item.is_numbered)
    blocks.push_back({.kind = BlockKind::list, .is_right_to_left = item.is_right_to_left});
  blocks.back().children.push_back(std::move(item));
}

std::string plain_text_in(const std::vector<Block>& blocks) {
  return join_blocks(blocks, "\n", [](const Block& block) {
    if (block.kind == BlockKind::formula) return "$" + block.text + "$";
    if (block.kind == BlockKind::inline_run)
      return join_blocks(block.children, "",
                         [](const Block& part) { return plain_text_in({part}); });
    std::vector<std::string> parts = {plain_text_in(block.captions), block.text};
    for (const Cell& cell : block.table.cells) parts.push_back(cell.text);
    parts.push_back(plain_text_in(block.children));
    const bool is_item = block.kind == BlockKind::list_item;
    return (is_item ? (block.marker.empty() ? "-" : block.marker) + " " : "") + join(parts, "\n");
  });
}

}  // namespace hushpage::office
