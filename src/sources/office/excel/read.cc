#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "sources/compound/format.h"
#include "sources/office/excel/codes.h"
#include "sources/office/excel/excel.h"
#include "sources/office/excel/workbook.h"
#include "sources/office/shapes.h"
#include "sources/tables/table_blocks.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

// Returns the sheet without its rows.
Element add_cells(Workbook& workbook, const std::string& part, sources::Omissions& omissions,
                  Page& page) {
  sources::TableBlocks tables;
  bool has_hidden = false;
  Element sheet = workbook.read_sheet(part, [&](SheetRow row) {
    for (SheetCell& cell : row.cells) {
      if (cell.is_hidden_by_format) omissions.count(Hidden::cell);
      has_hidden =
          has_hidden || ((row.is_hidden || cell.is_in_hidden_column) && !cell.shown.empty());
      const Element& formula = cell.xml.child("f");
      const bool lacks_value = !formula.text.empty() && cell.shown.empty() &&
                               !cell.is_hidden_by_format && cell.xml["t"] != "str";
      tables.add(
          {lacks_value ? "=" + formula.text : std::move(cell.shown), row.number, cell.column});
    }
  });
  if (has_hidden) page.report.notes.emplace_back("its hidden rows and columns are included");
  for (const Element& merged : sheet.child("mergeCells").children) {
    const auto [first, last] = corners_of_range(merged["ref"]);
    if (first.row <= last.row && first.column <= last.column &&
        std::max(last.row, last.column) != CellPlace::kNone)
      tables.merge(first.row, first.column, last.row - first.row + 1,
                   last.column - first.column + 1);
  }
  std::ranges::move(std::move(tables).finish(), std::back_inserter(page.blocks));
  return sheet;
}

void add_comments(const Element& part, Page& page) {
  const std::vector<Element>& authors = part.child("authors").children;
  for (const Element& comment : part.child("commentList").children) {
    const auto index = static_cast<std::size_t>(std::abs(comment.number("authorId")));
    // A threaded comment has an id for its author, and a notice before its text.
    const bool is_threaded = index < authors.size() && authors[index].text.starts_with("tc=");
    std::string text = unescape_cell_text(words_in(comment));
    if (const std::size_t end = text.find("\n\n", text.find("linkid="));
        is_threaded && end != std::string::npos)
      text.erase(0, std::min(text.find('\n', end + 2), text.size()));
    page.blocks.push_back(
        comment_of(index < authors.size() && !is_threaded ? authors[index].text : "",
                   concat('(', comment["ref"], ") ", trim(text))));
  }
}

void add_margins(const Element& sheet, Page& page) {
  for (const Element& margin : sheet.child("headerFooter").children) {
    const std::vector<std::string> pieces = split_print_codes(margin.text);
    std::string text;
    for (std::size_t i = 0; i < pieces.size(); i += 2)
      text.append(pieces[i]).append(pieces[i].empty() ? "" : " ");
    if (!has_letter(text)) continue;
    page.blocks.push_back(
        {.kind = margin.name.ends_with("Header") ? BlockKind::page_header : BlockKind::page_footer,
         .text = std::string(trim(text)),
         .is_furniture = true});
  }
}

}  // namespace

std::vector<Page> read_excel(const sources::File& file, sources::DocumentReader& reader) {
  const Package package(file.input);
  Workbook workbook(package);
  std::vector<Page> pages;
  for (const Element& sheet : workbook.xml().child("sheets").children) {
    const auto relation = workbook.relations().find(sheet["r:id"]);
    if (relation == workbook.relations().end()) continue;
    const std::string& part = relation->second.target;
    Page& page = pages.emplace_back(Page{{static_cast<int>(pages.size()) + 1}});
    page.blocks.push_back({BlockKind::heading, sheet["name"]});
    if (is_hidden_sheet(sheet)) page.report.notes.emplace_back("this sheet is hidden");
    const auto fault = sources::fault_in([&] {
      add_margins(add_cells(workbook, part, reader.omissions, page), page);
      const Shapes own(package, part, reader);
      const std::string drawing = target_of(own.relations(), "drawing");
      if (!drawing.empty()) Shapes(package, drawing, reader).add(own.part(drawing), page.blocks);
      add_comments(own.part(target_of(own.relations(), "comments")), page);
    });
    if (fault) reader.omissions.left_out.emplace_back(sheet["name"], *fault);
  }
  return pages;
}

}  // namespace hushpage::office
