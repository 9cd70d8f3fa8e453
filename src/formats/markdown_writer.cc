#include <algorithm>

#include "base/fail.h"
#include "formats/labels.h"
#include "formats/markdown_escape.h"
#include "formats/markdown_table.h"
#include "formats/prose.h"
#include "formats/writers.h"
#include "text/unicode.h"

namespace hushpage {
namespace markdown {
namespace {

constexpr std::string_view kParagraphBreak = "\n\n";

std::string write_block(const Block& block, std::size_t list_depth);

std::string write_blocks(const std::vector<Block>& blocks, std::string_view separator,
                         std::size_t list_depth = 0) {
  return join_blocks(blocks, separator,
                     [&](const Block& block) { return write_block(block, list_depth); });
}

// Marks go inside the surrounding spaces, or they would not count.
std::string decorate(const std::string& text, const Style& style) {
  const std::string_view core = trim(text);
  if (core.empty()) return text;
  std::string marked(core);
  if (style.bold) marked = "**" + marked + "**";
  if (style.italic) marked = "*" + marked + "*";
  if (style.strikethrough) marked = "~~" + marked + "~~";
  if (!style.link.empty() && is_safe_link(style.link)) {
    marked = concat("[", marked, "](", escape_link(style.link), ")");
  }
  return std::string(text).replace(core.data() - text.data(), core.size(), marked);
}

// A single line feed becomes a hard break; a blank line stays a paragraph break.
std::string keep_line_breaks(std::string_view text) {
  return replace_all(replace_all(text, "\n", "  \n"), "  \n  \n", kParagraphBreak);
}

std::string write_formula(const Block& block, std::string_view dollars) {
  if (block.text.empty()) return block.undecoded.empty() ? "" : "<!-- formula-not-decoded -->";
  return concat(dollars, escape_formula(block.text), dollars);
}

std::string write_inline(const Block& run) {
  std::string line;
  for (const Block& part : run.children) {
    if (part.kind == BlockKind::code) {
      const std::string fence = fence_for(part.text, 1);
      const char* space = part.text.starts_with('`') || part.text.ends_with('`') ? " " : "";
      line += decorate(concat(fence, space, replace_all(part.text, "\n", " "), space, fence),
                       part.style);
    } else if (part.kind == BlockKind::formula) {
      line += write_formula(part, "$");
    } else if (part.text.find('*') != std::string::npos && part.kind == BlockKind::text &&
               run.children.size() > 1) {
      // A lone star is harmless in one part, but would pair with a neighbour's emphasis.
      line +=
          decorate(replace_all(replace_all(keep_line_breaks(escape_prose(part.text)), "\\*", "*"),
                               "*", "\\*"),
                   part.style);
    } else {
      line += write_block(part, 0);
    }
  }
  return line;
}

// A block with no text of its own, and an inline run as its first child, is that run.
bool is_written_by_run(const Block& block) {
  return block.text.empty() && !block.children.empty() &&
         block.children.front().kind == BlockKind::inline_run && block.kind != BlockKind::group;
}

std::string write_words(const Block& block) {
  if (is_written_by_run(block)) return write_inline(block.children.front());
  const bool is_heading = block.kind == BlockKind::title || block.kind == BlockKind::heading;
  return decorate(is_heading ? escape_prose(replace_all(block.text, "\n", " "))
                             : keep_line_breaks(escape_prose(block.text)),
                  block.style);
}

std::vector<std::string> write_items(const Block& list, std::size_t depth) {
  const std::string indent(4 * depth, ' ');
  const auto write_nested = [&](const Block& block) {
    const std::string text = write_block(block, depth + 1);
    return text.empty() || block.kind == BlockKind::list ? text : indent + text;
  };
  std::vector<std::string> items;
  for (std::size_t i = 0; i < list.children.size(); ++i) {
    const Block& item = list.children[i];
    if (item.kind != BlockKind::list_item || item.is_furniture) {
      items.push_back(write_nested(item));
      continue;
    }
    const std::string marker = list_marker(list, i);
    std::vector<std::string> lines = {
        concat(indent, marker.size() > 1 ? escape_prose(marker) : marker, " ", write_words(item))};
    std::transform(item.children.begin() + (is_written_by_run(item) ? 1 : 0), item.children.end(),
                   std::back_inserter(lines), write_nested);
    items.push_back(join(lines, "\n"));
  }
  return items;
}

std::string write_picture(const Block& block) {
  const Picture& picture = block.picture;
  return join(
      {write_blocks(block.captions, " "),
       picture.uri.empty() ? "<!-- image -->" : concat("![Image](", escape_link(picture.uri), ")"),
       write_blocks(block.footnotes, kParagraphBreak), escape_prose(block.text),
       escape_prose(humanize(picture.classification)), escape_cell(picture.smiles),
       write_table(block.table)},
      kParagraphBreak);
}

// docling-core writes only a comment here, and so loses a form's text.
std::string write_fields(const Block& block) {
  std::vector<std::string> lines = field_lines(block.fields);
  for (std::string& line : lines)
    line = line.empty() ? "" : "- " + keep_line_breaks(escape_prose(line));
  return join(lines, "\n");
}

std::string write_own_content(const Block& block) {
  const std::string captions = write_blocks(block.captions, " ");
  const std::string footnotes = write_blocks(block.footnotes, kParagraphBreak);
  switch (block.kind) {
    case BlockKind::title: return "# " + write_words(block);
    case BlockKind::heading:
      return std::string(std::min(block.level + 1, 6), '#') + " " + write_words(block);
    case BlockKind::checkbox_selected: return "- [x] " + write_words(block);
    case BlockKind::checkbox_unselected: return "- [ ] " + write_words(block);
    case BlockKind::list_item: return "- " + write_words(block);
    case BlockKind::formula: return write_formula(block, "$$");
    case BlockKind::code: {
      const std::string fence = fence_for(block.text, 3);
      return join({concat(fence, "\n", block.text, "\n", fence), footnotes, captions},
                  kParagraphBreak);
    }
    case BlockKind::table:
      return join({captions, write_table(block.table), footnotes}, kParagraphBreak);
    case BlockKind::key_values:
      return join({captions, write_fields(block), footnotes}, kParagraphBreak);
    default: return write_words(block);
  }
}

std::string write_block(const Block& block, std::size_t list_depth) {
  if (block.is_furniture) return "";
  if (block.kind == BlockKind::list) return join(write_items(block, list_depth), "\n");
  if (block.kind == BlockKind::inline_run) return write_inline(block);
  if (block.kind == BlockKind::picture) return write_picture(block);
  std::vector<std::string> parts = {write_own_content(block)};
  for (std::size_t i = is_written_by_run(block) ? 1 : 0; i < block.children.size(); ++i) {
    parts.push_back(write_block(block.children[i], list_depth));
  }
  return join(parts, kParagraphBreak);
}

// Markdown has no direction of its own, so each run of right-to-left blocks stands in a div.
std::string write_page(const Page& page) {
  std::vector<std::string> parts;
  bool is_in_div = false;
  for (const Block& block : page.blocks) {
    std::string text = write_block(block, 0);
    if (text.empty()) continue;
    if (block.is_right_to_left != is_in_div)
      parts.emplace_back(is_in_div ? "</div>" : "<div dir=\"rtl\">");
    is_in_div = block.is_right_to_left;
    parts.push_back(std::move(text));
  }
  if (is_in_div) parts.emplace_back("</div>");
  return join(parts, kParagraphBreak);
}

}  // namespace
}  // namespace markdown

std::string markdown_of(const Block& block) {
  if (block.kind == BlockKind::formula && block.text.empty()) return block.undecoded;
  if (block.kind != BlockKind::picture) return markdown::write_block(block, 0);
  return join({markdown::write_blocks(block.captions, " "), markdown::escape_prose(block.text),
               markdown::write_blocks(block.footnotes, markdown::kParagraphBreak)},
              markdown::kParagraphBreak);
}

std::vector<std::string> markdown_items_of(const Block& list) {
  return markdown::write_items(list, 0);
}

std::string write_markdown(const Document& document) {
  std::vector<std::string> parts;
  for (const Page& page : document.pages) {
    if (!parts.empty()) parts.push_back(document.page_break);
    parts.push_back(markdown::write_page(page));
    parts.push_back(incomplete_page_comment(page.report));
  }
  return join(parts, markdown::kParagraphBreak);
}

}  // namespace hushpage
