#include "sources/office/excel/new_rows.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

// It has only cells of its own sheet, short numbers and usual functions, so it can tell nothing
// that the result's cells do not.
bool is_plain(const Element& formula) {
  static const RE2 kPlain(
      R"((?:\$?[A-Z]{1,3}\$?\d{1,7}\b|\b\d{1,4}(?:\.\d{1,4})?\b|[-+*/^%&<=>:,() ]|"[ ,.;:/-]?"|)"
      R"((?:SUM|SUMPRODUCT|SUBTOTAL|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|ROUND|ROUNDUP|ROUNDDOWN|ABS|INT|)"
      R"(IF|IFERROR|AND|OR|NOT|CONCATENATE)\()+)");
  static const RE2 kJoinedNumbers(R"(\b\d+ *&|& *\d|CONCATENATE\((?:.*,)? *\d)");
  return formula.attributes.empty() && RE2::FullMatch(formula.text, kPlain) &&
         !RE2::PartialMatch(replace_all(formula.text, "$", "A"), kJoinedNumbers);
}

void make_text(SheetCell& cell, std::string text) {
  cell.shown = std::move(text);
  cell.is_text = true;
  cell.runs.clear();
  cell.xml.children.clear();
}

void append_text(std::string_view text, std::string& xml) {
  xml += trim(text).size() == text.size() ? "<t>" : "<t xml:space=\"preserve\">";
  append_escaped(escape_cell_text(text), xml);
  xml += "</t>";
}

void append_cell(const SheetCell& cell, std::size_t row, std::string& xml) {
  xml.append("<c r=\"").append(CellPlace{row, cell.column}.name()).append("\"");
  if (const auto style = static_cast<std::uint64_t>(std::abs(cell.xml.number("s"))); style > 0)
    xml.append(" s=\"").append(std::to_string(style)).append("\"");
  const Element& formula = cell.xml.child("f");
  if (formula) {
    xml += '>';
    append_xml(formula, xml);
  } else if (!cell.is_text) {
    const std::string& type = cell.xml["t"];
    xml.append(type.size() == 1 && type != "n" ? " t=\"" + type + "\"><v>" : "><v>");
    append_escaped(trim(cell.xml.child("v").text), xml);
    xml += "</v>";
  } else if (cell.shown.empty()) {
    return void(xml += "/>");
  } else {
    xml += " t=\"inlineStr\"><is>";
    if (cell.runs.empty()) append_text(cell.shown, xml);
    for (const Element& run : cell.runs) {
      xml += "<r>";
      if (const Element& font = run.child("rPr")) append_xml(font, xml);
      append_text(run.child("t").text, xml);
      xml += "</r>";
    }
    xml += "</is>";
  }
  xml += "</c>";
}

}  // namespace

void NewRows::clear_hidden(SheetRow& row) {
  bool has_values = false;
  for (SheetCell& cell : row.cells) {
    const bool is_hidden = row.is_hidden || cell.is_in_hidden_column;
    has_values = has_values || !cell.shown.empty();
    if (cell.is_in_hidden_column && !cell.shown.empty()) hidden_columns_.insert(cell.column);
    if (cell.is_hidden_by_format && !is_hidden) editor_.omissions.count(Hidden::cell);
    if (Element* formula = cell.xml.find("f")) {
      // A program that does not calculate saves no value, and a plain formula can then stay.
      const bool has_value = !cell.xml.child("v").text.empty() || cell.xml["t"] == "str";
      if (!has_value && !is_hidden && is_plain(*formula)) continue;
      has_value || is_hidden ? editor_.omissions.count(Hidden::formula) : void(++lost_formulas_);
      formula->remove();
    }
    if (is_hidden || cell.is_hidden_by_format)
      make_text(cell, is_hidden ? "" : std::move(cell.shown));
  }
  if (row.is_hidden && has_values) editor_.omissions.count(Hidden::row);
}

sources::Runs NewRows::runs_of(SheetCell& cell) {
  if (cell.runs.empty())
    return {{cell.shown, [&cell](std::string edited) { make_text(cell, std::move(edited)); }}};
  sources::Runs runs;
  for (Element& run : cell.runs) {
    runs.push_back(sources::Run::at(run.children.back().text));
    Element* font = run.find("rPr");
    if (font == nullptr) continue;
    std::erase_if(font->children,
                  [](const Element& one) { return one.name.find(':') != std::string::npos; });
    Element* name = font->find("rFont");
    if (name != nullptr && !name->attributes.empty())
      texts_.add_setting(sources::Run::at(name->attributes[0].second));
  }
  return runs;
}

void NewRows::add(SheetRow row) {
  clear_hidden(row);
  SheetRow& own = held_.emplace_back(std::move(row));
  // Far columns get the next free place, or one value there would make every row very long.
  constexpr std::size_t kNearColumns = 256;
  std::vector<sources::Runs> cells;
  std::map<std::size_t, std::size_t> far_columns;
  for (SheetCell& cell : own.cells) {
    if (cell.shown.empty()) continue;
    const std::size_t slot =
        cell.column < kNearColumns
            ? cell.column
            : slots_.try_emplace(cell.column, kNearColumns + slots_.size()).first->second;
    if (slot != cell.column) far_columns[slot] = cell.column;
    cells.resize(std::max(cells.size(), slot + 1));
    // A place that a damaged file gives twice.
    if (!cells[slot].empty()) make_text(cell, "");
    if (cells[slot].empty()) cells[slot] = runs_of(cell);
  }
  if (!cells.empty() && own.number > std::exchange(next_row_, own.number + 1)) texts_.add_row({});
  constexpr std::size_t kMostHeld = 4096;
  texts_.locate({area_, own.number + 1});
  const bool is_edited = !cells.empty() && texts_.add_row(std::move(cells), far_columns);
  if (is_edited || held_.size() >= kMostHeld) write_held();
}

// Excel calls a file damaged unless a table's headings are texts, and differ.
void NewRows::name_headings(SheetRow& row) {
  std::set<std::string> taken;
  std::size_t last = CellPlace::kNone;
  for (auto heading = headings_.lower_bound({row.number, 0});
       heading != headings_.end() && heading->first.row == row.number; ++heading) {
    const std::size_t column = heading->first.column;
    if (std::exchange(last, column) + 1 != column) taken.clear();
    auto cell = std::ranges::lower_bound(row.cells, column, {}, &SheetCell::column);
    if (cell == row.cells.end() || cell->column != column) cell = row.cells.insert(cell, {column});
    std::string text = cell->runs.empty() ? cell->shown : "";
    for (const Element& run : cell->runs) text += run.child("t").text;
    heading->second = text.empty() ? "Column" : text;
    while (!taken.insert(lower_case(heading->second)).second)
      heading->second += concat(' ', column + 1);
    if (heading->second != text || !cell->is_text) make_text(*cell, heading->second);
  }
}

void NewRows::write_held() {
  texts_.flush_cells();
  std::string xml;
  for (SheetRow& row : std::exchange(held_, {})) {
    if (!editor_.writes()) break;
    name_headings(row);
    xml.append("<row r=\"").append(std::to_string(row.number + 1)).append("\"");
    for (const char* key : {"s", "ht", "outlineLevel"}) {
      if (row.xml.has(key)) xml += concat(' ', key, "=\"", row.xml.number(key), '"');
    }
    for (const char* key :
         {"customFormat", "customHeight", "hidden", "collapsed", "thickTop", "thickBot"}) {
      if (row.xml.is_true(key)) xml.append(" ").append(key).append("=\"1\"");
    }
    xml += '>';
    for (const SheetCell& cell : row.cells) append_cell(cell, row.number, xml);
    xml += "</row>";
  }
  xml_.append(xml);
}

void NewRows::finish(const std::string& sheet_name) {
  write_held();
  texts_.flush();
  editor_.omissions.count(Hidden::column, hidden_columns_.size());
  if (lost_formulas_ == 0) return;
  editor_.omissions.left_out.emplace_back(
      concat(sheet_name, ", ", lost_formulas_, lost_formulas_ == 1 ? " formula" : " formulas"),
      "no value was saved with it. Save the file again in a spreadsheet program");
}

}  // namespace hushpage::office
