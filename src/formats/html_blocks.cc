#include "formats/html_blocks.h"

#include <algorithm>
#include <span>
#include <sstream>
#include <utility>

#include "formats/html_tree.h"
#include "formats/writers.h"
#include "text/scripts.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using Nodes = std::span<const HtmlNode>;

bool is_any(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

bool is_heading_node(const HtmlNode& node) {
  return node.name.size() == 2 && node.name[0] == 'h' && node.name != "hr";
}

bool is_block(const HtmlNode& node) {
  return is_heading_node(node) ||
         is_any(node.name, {"div", "p", "ul", "ol", "table", "pre", "hr", "blockquote", "li", "tr",
                            "caption", "figure"}) ||
         (node.name == "math" && node.attribute("display") == "block");
}

std::string verbatim(const HtmlNode& node) {
  std::string text = node.name == "br" ? "\n" : node.text;
  for (const HtmlNode& child : node.children) text += verbatim(child);
  return text;
}

// Text with its styles. HTML's own line ends are spaces.
class Line {
 public:
  explicit Line(Nodes nodes) { add(nodes, {}); }

  std::string plain() const {
    std::string text;
    for (const Block& part : parts_)
      text += part.kind == BlockKind::formula ? "$" + part.text + "$" : part.text;
    return std::string(trim(text));
  }

  Block as(BlockKind kind) const {
    const bool is_plain = parts_.size() == 1 && parts_[0].kind == BlockKind::text;
    if (is_plain || parts_.empty() || kind == BlockKind::heading) {
      return {.kind = kind,
              .text = plain(),
              .style = is_plain && kind != BlockKind::heading ? parts_[0].style : Style()};
    }
    Block run{.kind = BlockKind::inline_run, .children = parts_};
    if (trim(run.children.back().text).empty()) run.children.pop_back();
    return kind == BlockKind::text ? run : Block{.kind = kind, .children = {run}};
  }

 private:
  void add_text(std::string_view text, const Style& style) {
    for (const char byte : text) {
      const bool is_space = byte == ' ' || byte == '\n' || byte == '\t';
      if (is_space && (parts_.empty() || parts_.back().text.ends_with(' ') ||
                       parts_.back().text.ends_with('\n')))
        continue;
      append(is_space ? ' ' : byte, style);
    }
  }

  void append(char byte, const Style& style) {
    if (parts_.empty() || parts_.back().kind != BlockKind::text || parts_.back().style != style)
      parts_.push_back({.style = style});
    parts_.back().text += byte;
  }

  void add(Nodes nodes, const Style& outer) {
    for (const HtmlNode& node : nodes) {
      if (node.name == "math" || node.name == "code") {
        parts_.push_back(
            {node.name == "math" ? BlockKind::formula : BlockKind::code, verbatim(node)});
        continue;
      }
      Style style = outer;
      style.bold |= is_any(node.name, {"b", "strong"});
      style.italic |= is_any(node.name, {"i", "em"});
      style.underline |= node.name == "u";
      if (node.name == "a" && !node.attribute("link").empty()) style.link = node.attribute("link");
      style.strikethrough |= is_any(node.name, {"del", "s"});
      style.subscript |= node.name == "sub";
      style.superscript |= node.name == "sup";
      if ((node.name == "br" || is_block(node)) && !parts_.empty()) append('\n', style);
      if (is_any(node.attribute("type"), {"checkbox", "radio"})) {
        add_text(node.attributes.contains("checked") ? "☑ " : "☐ ", style);
      } else {
        add_text(node.text + node.attribute("alt") +
                     (node.name == "input" ? node.attribute("value") : ""),
                 style);
      }
      add(node.children, style);
      if (is_block(node) || is_any(node.name, {"td", "th"})) add_text(" ", style);
    }
  }

  std::vector<Block> parts_;
};

// Spans may not overlap, or make the table larger than its cells could fill.
class TableBuilder {
 public:
  explicit TableBuilder(const HtmlNode& table) {
    add(table.children);
    for (Cell& cell : block_.table.cells)
      cell.row_span = std::min(cell.row_span, block_.table.rows - cell.row);
    check_table_size(block_.table.rows, block_.table.columns);
  }
  const Block& block() const { return block_; }

 private:
  static std::size_t span_of(const HtmlNode& cell, const char* key) {
    constexpr unsigned long kLargest = 100;
    return std::clamp(std::strtoul(cell.attribute(key).c_str(), nullptr, 10), 1UL, kLargest);
  }

  void start_row() {
    ++block_.table.rows;
    column_ = 0;
  }

  void add_cell(const HtmlNode& node, std::string text) {
    Table& table = block_.table;
    if (table.rows == 0) start_row();
    const std::size_t row = table.rows - 1;
    const auto is_taken = [&](std::size_t column) {
      return column < free_from_.size() && free_from_[column] > row;
    };
    while (is_taken(column_)) ++column_;
    Cell cell{std::move(text), row, column_, span_of(node, "rowspan"), 1};
    while (cell.column_span < span_of(node, "colspan") && !is_taken(column_ + cell.column_span))
      ++cell.column_span;
    if (node.name == "th") cell.role = has_data_ ? CellRole::row_header : CellRole::column_header;
    has_data_ = has_data_ || (node.name != "th" && !cell.text.empty());
    column_ += cell.column_span;
    free_from_.resize(table.columns = std::max(table.columns, column_));
    std::fill_n(&free_from_[cell.column], cell.column_span, row + cell.row_span);
    table.cells.push_back(std::move(cell));
  }

  void add(Nodes nodes) {
    for (const HtmlNode& node : nodes) {
      if (node.name == "tr") start_row();
      if (is_any(node.name, {"thead", "tbody", "tfoot", "tr"})) {
        add(node.children);
      } else if (node.name == "caption") {
        block_.captions.push_back({BlockKind::caption, Line(node.children).plain()});
      } else if (std::string text = Line({&node, 1}).plain();
                 !text.empty() || is_any(node.name, {"td", "th"})) {
        add_cell(node, std::move(text));
      }
    }
  }

  Block block_{BlockKind::table};
  std::vector<std::size_t> free_from_;  // Per column, the first row that no cell covers.
  std::size_t column_ = 0;
  bool has_data_ = false;
};

void add_flow(Nodes nodes, BlockKind kind, std::vector<Block>& blocks);

Block list_of(const HtmlNode& node) {
  Block list{BlockKind::list};
  const unsigned long first = std::strtoul(node.attribute("start").c_str(), nullptr, 10);
  for (const HtmlNode& child : node.children) {
    std::vector<Block> content;
    add_flow(child.name == "li" ? Nodes(child.children) : Nodes(&child, 1), BlockKind::list_item,
             content);
    for (Block& block : content) {
      if (block.kind == BlockKind::list_item) {
        block.is_numbered = node.name == "ol";
        if (block.is_numbered && first > 1)
          block.marker = std::to_string(first + list.children.size()) + ".";
        list.children.push_back(std::move(block));
        continue;
      }
      if (list.children.empty()) list.children.push_back({BlockKind::list_item});
      list.children.back().children.push_back(std::move(block));
    }
  }
  return list;
}

void add_element(const HtmlNode& node, BlockKind kind, std::vector<Block>& blocks) {
  if (is_heading_node(node)) {
    blocks.push_back({.kind = node.attributes.contains("title") && node.name == "h1"
                                  ? BlockKind::title
                                  : BlockKind::heading,
                      .text = Line(node.children).plain(),
                      .level = std::max(node.name[1] - '1', 1)});
  } else if (node.name == "figure") {
    blocks.push_back({.kind = BlockKind::picture,
                      .text = node.attribute("alt"),
                      .picture = {node.attribute("src")}});
  } else if (node.name == "table") {
    blocks.push_back(TableBuilder(node).block());
  } else if (node.name == "ul" || node.name == "ol") {
    blocks.push_back(list_of(node));
  } else if (node.name == "pre" || node.name == "math") {
    blocks.push_back({node.name == "pre" ? BlockKind::code : BlockKind::formula, verbatim(node)});
  } else {
    add_flow(node.children, kind, blocks);
  }
}

// Text between block elements becomes a block of `kind`.
void add_flow(Nodes nodes, BlockKind kind, std::vector<Block>& blocks) {
  while (!nodes.empty()) {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if(nodes, is_block) - nodes.begin());
    if (count == 0) {
      add_element(nodes.front(), kind, blocks);
    } else if (count == 1 && nodes.size() == 1 && nodes.front().name == "math" &&
               kind == BlockKind::text) {
      blocks.push_back({BlockKind::formula, verbatim(nodes.front())});
    } else if (const Line line(nodes.first(count)); !line.plain().empty()) {
      blocks.push_back(line.as(kind));
    }
    nodes = nodes.subspan(std::max<std::size_t>(count, 1));
  }
}

std::vector<Block> blocks_of(const HtmlNode& node) {
  static const std::map<std::string, BlockKind> kinds = {
      {"Caption", BlockKind::caption},         {"Footnote", BlockKind::footnote},
      {"Section-Header", BlockKind::heading},  {"Page-Header", BlockKind::page_header},
      {"Page-Footer", BlockKind::page_footer}, {"Bibliography", BlockKind::reference}};
  const std::string label = node.attribute("data-label");
  if (is_any(label, {"Image", "Figure", "Diagram", "Chemical-Block"}))
    return {{BlockKind::picture, Line(node.children).plain()}};
  if (label == "Code-Block") return {{BlockKind::code, std::string(trim(verbatim(node)))}};
  std::vector<Block> blocks;
  add_flow(node.children, kinds.contains(label) ? kinds.at(label) : BlockKind::text, blocks);
  return blocks;
}

std::vector<Region> regions_of(const HtmlNode& node, const Box& frame, const Page& page) {
  std::istringstream numbers(replace_all(node.attribute("data-bbox"), ",", " "));
  numbers.imbue(std::locale::classic());
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  if (!(numbers >> left >> top >> right >> bottom)) return {};
  const auto x = [&](int value) {
    return std::clamp(frame.left + value * (frame.right - frame.left) / 1000, 0.0, page.width);
  };
  const auto y = [&](int value) {
    return std::clamp(frame.top + value * (frame.bottom - frame.top) / 1000, 0.0, page.height);
  };
  return {{page.report.number,
           {x(std::min(left, right)), y(std::min(top, bottom)), x(std::max(left, right)),
            y(std::max(top, bottom))}}};
}

bool is_labelled(const HtmlNode& node) {
  return node.attributes.contains("data-label") || node.attributes.contains("data-bbox");
}

// A div that was never closed holds the blocks after it.
void add_blocks(Nodes nodes, const HtmlNode& owner, const Box& frame, Page& page) {
  while (true) {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if(nodes, is_labelled) - nodes.begin());
    HtmlNode own{owner.name,
                 "",
                 owner.attributes,
                 {nodes.begin(), nodes.begin() + static_cast<std::ptrdiff_t>(count)}};
    for (Block& block : blocks_of(own)) {
      const std::vector<Region> regions = regions_of(owner, frame, page);
      block.is_right_to_left =
          block.kind != BlockKind::code && is_mostly_right_to_left(Line(own.children).plain());
      block.is_furniture =
          block.kind == BlockKind::page_header || block.kind == BlockKind::page_footer;
      page.blocks.push_back(std::move(block));
      std::span added(&page.blocks.back(), 1);
      for_each_block(added, [&](Block& part) { part.regions = regions; });
    }
    for (; count < nodes.size(); nodes = nodes.subspan(1)) {
      if (!is_labelled(nodes[count])) break;
      add_blocks(nodes[count].children, nodes[count], frame, page);
    }
    nodes = nodes.subspan(count);
    if (nodes.empty()) return;
  }
}

bool holds(const HtmlNode& node, bool (*is_wanted)(const HtmlNode&)) {
  return std::ranges::any_of(node.children, [&](const HtmlNode& child) {
    return is_wanted(child) || holds(child, is_wanted);
  });
}

std::size_t widest_row_of(const HtmlNode& node) {
  std::size_t widest = 0;
  for (const HtmlNode& child : node.children) {
    widest = node.name == "tr" ? widest + (child.name.empty() ? 0 : 1)
                               : std::max(widest, widest_row_of(child));
  }
  return widest;
}

// A document has no quotations, and a reply's must not read as its sender's words.
void mark_as_quoted(HtmlNode& node) {
  bool starts_line = true;
  std::vector<HtmlNode> marked;
  for (HtmlNode& child : node.children) {
    const bool is_blank = child.name.empty() && trim(child.text).empty();
    if (is_block(child) && !is_any(child.name, {"table", "ul", "ol", "figure"}))
      mark_as_quoted(child);
    if (!is_block(child) && !is_blank && child.name != "br" && std::exchange(starts_line, false))
      marked.push_back({.text = "> "});
    starts_line = starts_line || is_block(child) || child.name == "br";
    marked.push_back(std::move(child));
  }
  node.children = std::move(marked);
}

// Brings a web page's elements to the few that a model writes. `title` marks the page's own title,
// and a `figure` is a picture.
void simplify(HtmlNode& node, bool is_in_layout, bool is_in_line) {
  if (node.name == "table") {
    is_in_layout = widest_row_of(node) < 2 || holds(node, [](const HtmlNode& one) {
                     return one.name == "table" || is_heading_node(one);
                   });
  }
  const bool is_of_table =
      is_any(node.name, {"table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption"});
  if ((is_of_table && is_in_layout) ||
      is_any(node.name, {"article", "aside",   "section",  "header",     "footer",  "main",   "nav",
                         "details", "summary", "figure",   "figcaption", "address", "center", "dl",
                         "dt",      "dd",      "fieldset", "legend",     "title",   "option"}))
    node.name = "div";
  if (node.name == "img" && !is_in_line) node.name = "figure";
  if (node.name == "h1") node.attributes["title"];
  if (node.name == "a" && !node.attribute("href").starts_with('#'))
    node.attributes["link"] = node.attribute("href");
  if (is_any(node.name, {"sup", "sub"}) && node.children.size() == 1)
    node.children[0].text = as_script(node.children[0].text, node.name == "sup");
  if (node.name == "strike") node.name = "s";
  const bool is_line =
      is_in_line || is_heading_node(node) || is_any(node.name, {"td", "th", "pre"});
  for (HtmlNode& child : node.children) simplify(child, is_in_layout, is_line);
  if (node.name == "blockquote") mark_as_quoted(node);
  // A link or a font may stand around whole blocks.
  if (!is_block(node) && !is_of_table && !is_line && std::ranges::any_of(node.children, is_block))
    node.name = "div";
}

}  // namespace

void parse_html_blocks(std::string_view html, const Box& frame, Page& page) {
  add_blocks(parse_html(html), {}, frame, page);
}

std::vector<Block> parse_web_page(std::string_view html, const MakePicture& make_picture) {
  HtmlNode page{.name = "div", .children = parse_html_page(html)};
  simplify(page, false, false);
  std::vector<Block> blocks;
  add_flow(page.children, BlockKind::text, blocks);
  for_each_block(blocks, [&](Block& block) {
    if (block.kind == BlockKind::picture) block = make_picture(block.text, block.picture.uri);
  });
  for (Block& block : blocks)
    block.is_right_to_left = block.kind != BlockKind::code && is_mostly_right_to_left(block.text);
  return blocks;
}

}  // namespace hushpage
