#include <algorithm>

#include "base/fail.h"
#include "formats/labels.h"
#include "formats/prose.h"
#include "formats/writers.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' data: file:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 50rem; margin: 2rem auto; padding: 0 1rem; }
p, li, td, th { white-space: pre-line; }
table { border-collapse: collapse; margin: 1rem 0; }
td, th { border: 1px solid #bbb; padding: .25rem .5rem; }
pre { background: #f4f4f4; padding: .75rem; overflow-x: auto; }
figure { margin: 1rem 0; }
img { max-width: 100%; }
header, footer, figcaption, .footnote { color: #555; font-size: .9rem; }
.formula { font-family: monospace; text-align: center; }
.page + .page { border-top: 1px solid #ddd; }
</style>
)";

std::string attribute(std::string_view name, std::string_view value) {
  return concat(" ", name, "=\"", replace_all(escape_html(value), "\"", "&quot;"), "\"");
}

std::string element(std::string_view name, std::string_view content,
                    std::string_view attributes = "") {
  return concat("<", name, attributes, ">", content, "</", name, ">");
}

// Each takes its direction from its own text.
std::string text_element(std::string_view name, std::string_view content,
                         std::string_view attributes = "") {
  return element(name, content, concat(attributes, " dir=\"auto\""));
}

std::string write_words(const Block& block) {
  std::string html = escape_html(block.text + block.undecoded);
  const Style& style = block.style;
  for (const auto& [is_set, name] : {std::pair{style.bold, "strong"},
                                     {style.italic, "em"},
                                     {style.underline, "u"},
                                     {style.strikethrough, "del"},
                                     {style.subscript, "sub"},
                                     {style.superscript, "sup"}}) {
    if (is_set) html = element(name, html);
  }
  if (!style.link.empty() && is_safe_link(style.link))
    html = element("a", html, attribute("href", style.link));
  return html;
}

std::string write_inline(const Block& run) {
  std::string html;
  for (const Block& part : run.children) {
    if (part.kind == BlockKind::code) {
      html += element("code", write_words(part));
    } else if (part.kind == BlockKind::formula) {
      html += element("span", write_words(part), attribute("class", "formula"));
    } else {
      html += write_words(part);
    }
    html += write_inline(part);
  }
  return html;
}

std::string write_html_table(const Table& table) {
  if (table.rows == 0) return "";
  const Grid grid(table);
  std::string rows = "\n";
  for (std::size_t row = 0; row < table.rows; ++row) {
    std::string cells;
    for (std::size_t column = 0; column < table.columns; ++column) {
      if (!grid.starts(row, column)) continue;
      const Cell& cell = grid.at(row, column);
      std::string spans;
      if (cell.row_span > 1) spans += attribute("rowspan", concat(cell.row_span));
      if (cell.column_span > 1) spans += attribute("colspan", concat(cell.column_span));
      cells += element(cell.role == CellRole::data ? "td" : "th", escape_html(cell.text), spans);
    }
    rows += element("tr", cells) + "\n";
  }
  return text_element("table", rows);
}

std::string write_block(const Block& block);

std::string write_blocks(const std::vector<Block>& blocks, std::string_view separator = "\n") {
  return join_blocks(blocks, separator, write_block);
}

std::string write_figure(const Block& block, const std::string& content) {
  const std::string captions = join_blocks(block.captions, " ", [](const Block& caption) {
    return write_words(caption) + write_inline(caption);
  });
  const std::string caption = captions.empty() ? "" : text_element("figcaption", captions);
  return element("figure", join({content, write_blocks(block.footnotes), caption}, "\n"));
}

std::string write_picture(const Block& block) {
  const Picture& picture = block.picture;
  const std::string kind =
      picture.classification.empty() ? "Picture" : humanize(picture.classification);
  const std::string description = join({block.text, picture.smiles}, "\n");
  return join({picture.uri.empty()
                   ? "<!-- image -->"
                   : concat("<img", attribute("src", picture.uri), attribute("alt", kind), ">"),
               description.empty() ? "" : text_element("p", escape_html(description)),
               write_html_table(block.table)},
              "\n");
}

std::string write_item(const Block& item) {
  std::string content = write_words(item);
  for (const Block& child : item.children) {
    content += child.kind == BlockKind::inline_run ? write_inline(child) : write_block(child);
  }
  // A marker such as "(ii)" or "42." is part of the text, and replaces the browser's.
  if (!has_letter_or_digit(item.marker)) return text_element("li", content);
  return text_element("li", concat(escape_html(item.marker), " ", content),
                      attribute("style", "list-style: none"));
}

std::string write_own_content(const Block& block) {
  const std::string words = write_words(block);
  switch (block.kind) {
    case BlockKind::title: return text_element("h1", words);
    case BlockKind::heading: return text_element(concat("h", std::min(block.level + 1, 6)), words);
    case BlockKind::page_header: return text_element("header", words);
    case BlockKind::page_footer: return text_element("footer", words);
    case BlockKind::checkbox_selected: return text_element("p", "☑ " + words);
    case BlockKind::checkbox_unselected: return text_element("p", "☐ " + words);
    case BlockKind::caption:
    case BlockKind::footnote:
    case BlockKind::formula:
      return text_element("p", words, attribute("class", label_of(block.kind)));
    case BlockKind::code: return write_figure(block, element("pre", element("code", words)));
    case BlockKind::table: return write_figure(block, write_html_table(block.table));
    case BlockKind::picture: return write_figure(block, write_picture(block));
    case BlockKind::key_values: {
      std::string items;
      for (const std::string& line : field_lines(block.fields))
        items += text_element("li", escape_html(line));
      return write_figure(block, element("ul", items));
    }
    default: return words.empty() ? "" : text_element("p", words);
  }
}

std::string write_undirected(const Block& block) {
  if (block.kind == BlockKind::list_item) return write_item(block);
  if (block.kind == BlockKind::inline_run) return text_element("p", write_inline(block));
  if (block.kind == BlockKind::list) {
    const bool is_numbered = !block.children.empty() && block.children.front().is_numbered;
    return element(is_numbered ? "ol" : "ul", write_blocks(block.children, ""));
  }
  return join({write_own_content(block), write_blocks(block.children)}, "\n");
}

// A Persian line may start with a Latin word, which would turn it round.
std::string write_block(const Block& block) {
  const std::string html = write_undirected(block);
  return block.is_right_to_left
             ? element("div", replace_all(html, " dir=\"auto\">", ">"), attribute("dir", "rtl"))
             : html;
}

}  // namespace

std::string write_html(const Document& document) {
  std::string html =
      concat(kHead, element("title", escape_html(document.name)), "\n</head>\n<body>\n");
  for (const Page& page : document.pages) {
    const std::string content =
        join({write_blocks(page.blocks), incomplete_page_comment(page.report)}, "\n");
    html +=
        element("section", "\n" + content + "\n",
                attribute("class", "page") + attribute("id", concat("page-", page.report.number)));
    html += '\n';
  }
  return html + "</body>\n</html>\n";
}

}  // namespace hushpage
