#pragma once

// What every reader fills and every writer prints. All text is valid UTF-8.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "document/page_check.h"
#include "document/table.h"
#include "hushpage/document.h"

namespace hushpage {

/// In the page's own units, from its top left corner as displayed.
struct Region {
  int page = 0;
  Box box;
  bool operator==(const Region&) const = default;
};

enum class BlockKind {
  title,
  heading,
  text,
  paragraph,
  caption,
  footnote,
  page_header,
  page_footer,
  reference,
  handwritten_text,
  checkbox_selected,
  checkbox_unselected,
  formula,
  code,
  list_item,
  list,
  inline_run,  ///< Its children form one line of text, and carry their own spaces.
  group,
  table,
  picture,
  key_values,
};

struct Style {
  bool bold = false, italic = false, underline = false, strikethrough = false;
  bool subscript = false, superscript = false;
  std::string link;
  bool operator==(const Style&) const = default;
};

struct Picture {
  std::string uri;  ///< A data URI or a relative path; empty for a placeholder.
  std::size_t width = 0, height = 0;
  std::string classification;  ///< Such as "bar_chart".
  std::string smiles;
  bool operator==(const Picture&) const = default;
};

/// A key or a value of a form.
struct Field {
  int id = 0;
  bool is_key = false;
  std::string text;
  std::optional<Region> region;
  std::vector<int> links;  ///< The ids of its values.
  std::vector<WordSpan> words;
  bool operator==(const Field&) const = default;
};

/// Why a page's own words are not enough for a block.
enum class Doubt {
  none,
  formula,
  code,
  table_layout,  ///< Its rows or columns are a guess.
  poor_ocr,
  unread_writing,
};

struct Block {
  BlockKind kind = BlockKind::text;
  std::string text;  ///< For a picture, its description.
  std::vector<Region> regions;
  bool is_furniture = false;  ///< Outside the flow of the text, as a running header is.
  Style style;

  int level = 1;             ///< Of a heading.
  bool is_numbered = false;  ///< Of a list item.
  std::string marker;        ///< Of a list item.
  std::string language;      ///< Of code.
  std::string undecoded;     ///< Of a formula that has no LaTeX: its characters as extracted.
  Table table;               ///< Of a table, or the data of a chart.
  Picture picture;
  std::vector<Field> fields;

  std::vector<Block> captions, footnotes;
  std::vector<Block> children;
  /// Of a page's own blocks, where the reader knows it; otherwise the first letter decides.
  bool is_right_to_left = false;
  std::vector<WordSpan> words;  ///< Of `text`, if it was checked against the page.
  double type_size = 0;         ///< Of a heading whose level is still to be found: its em.
  Doubt doubt = Doubt::none;
  bool is_from_model = false;  ///< A model was given its crop, and that reading was taken.
  /// Of a table that runs over pages: the first row of each region but the first.
  std::vector<std::size_t> continued_rows;

  bool operator==(const Block&) const = default;
};

struct Page {
  PageReport report;                       ///< Its number is 0 if the source has no pages.
  double width = 0, height = 0;            ///< In points for a PDF, in pixels for an image.
  std::vector<Block> blocks;               ///< Those that start on this page, in reading order.
  std::optional<std::string> raw_doctags;  ///< The reader's own output, if that was asked for.
  PageCheck check;
};

struct Document {
  std::string name;
  std::vector<Page> pages;
  std::string page_break;  ///< What Markdown and text put between pages.
  ChunkLimit chunk_limit;
};

/// Calls `visit` on each block and on all that it holds. Works on const and mutable blocks.
template <typename Blocks, typename Visit>
void for_each_block(Blocks& blocks, const Visit& visit) {
  for (auto& block : blocks) {
    visit(block);
    for_each_block(block.captions, visit);
    for_each_block(block.footnotes, visit);
    for_each_block(block.children, visit);
  }
}

}  // namespace hushpage
