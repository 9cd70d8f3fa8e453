#include "sources/office/excel/workbook.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/limits.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

constexpr std::size_t kColumns = 16'384;
constexpr std::size_t kRows = 1'048'576;

// The character of an escape such as `_x000D_` at the start of `text`, or -1.
int escape_at(std::string_view text) {
  constexpr std::size_t kSize = 7;
  int value = -1;
  if (text.size() < kSize || !text.starts_with("_x") || text[kSize - 1] != '_') return -1;
  return std::from_chars(&text[2], &text[kSize - 1], value, 16).ptr == &text[kSize - 1] ? value
                                                                                        : -1;
}

// A theme's first two colours are nearly always white and black. The automatic one is black.
sources::Colour colour_in(const Element& colour) {
  if (colour.number("tint") != 0) return std::nullopt;
  if (colour.has("rgb")) return sources::colour_of(colour["rgb"]);
  if (colour["theme"] == "1" || is_listed(colour["indexed"], " 0 8 ")) return sources::kBlack;
  if (colour["theme"] == "0" || is_listed(colour["indexed"], " 1 9 ")) return sources::kWhite;
  return colour.has("theme") || colour.has("indexed") ? std::nullopt : sources::kBlack;
}

const Element& item_of(const Element& list, double index) {
  return index >= 0 && index < static_cast<double>(list.children.size())
             ? list.children[static_cast<std::size_t>(index)]
             : list.child("");
}

std::vector<bool> hidden_columns_of(const Element& sheet) {
  std::vector<bool> hidden(kColumns);
  const auto bounded = [](double number) {
    return static_cast<std::ptrdiff_t>(std::clamp(number, 0.0, static_cast<double>(kColumns)));
  };
  for (const Element& columns : sheet.child("cols").children) {
    const std::ptrdiff_t first = bounded(columns.number("min") - 1);
    if (is_hidden_column(columns))
      std::fill(hidden.begin() + first,
                hidden.begin() + std::max(first, bounded(columns.number("max"))), true);
  }
  return hidden;
}

}  // namespace

CellPlace CellPlace::of(std::string_view name) {
  std::size_t column = 0;
  std::size_t row = 0;
  for (const char byte : name.substr(0, 12)) {
    if (is_ascii_letter(byte)) column = 26 * column + ((byte | 0x20) - 'a' + 1);
    if (is_ascii_digit(byte)) row = 10 * row + (byte - '0');
  }
  return {row - 1 < kRows ? row - 1 : kNone, column - 1 < kColumns ? column - 1 : kNone};
}

std::string CellPlace::name() const { return column_name(column + 1) + std::to_string(row + 1); }

std::pair<CellPlace, CellPlace> corners_of_range(std::string_view range) {
  const std::size_t colon = range.find(':');
  return {CellPlace::of(range.substr(0, colon)), CellPlace::of(range.substr(colon + 1))};
}

bool is_hidden_sheet(const Element& sheet) {
  return sheet.has("state") && sheet["state"] != "visible";
}

bool is_hidden_column(const Element& columns) {
  constexpr double kNarrowest = 0.5;  // In characters.
  return columns.is_true("hidden") ||
         (columns.has("width") && columns.number("width") < kNarrowest);
}

std::string escape_cell_text(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if ((byte >= ' ' || byte == '\n' || byte == '\t') && escape_at(text.substr(at)) < 0) {
      escaped += text[at];
      continue;
    }
    std::array<char, 8> code{};
    std::snprintf(code.data(), code.size(), "_x%04X_", byte);
    escaped += code.data();
  }
  return escaped;
}

std::string unescape_cell_text(std::string text) {
  if (text.find("_x") == std::string::npos) return text;
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const int value = escape_at(std::string_view(text).substr(at));
    const bool is_character = value > 0 && (value < 0xD800 || (value >= 0xE000 && value < 0xFFFE));
    is_character ? append_code_point(plain, value) : void(plain += text[at]);
    at += is_character ? 7 : 1;
  }
  return plain;
}

Workbook::Workbook(const Package& package)
    : package_(package),
      xml_(package.xml(package.main_part())),
      relations_(package.relations_of(package.main_part())),
      has_1904_dates_(xml_.child("workbookPr").is_true("date1904")) {
  read_formats(package.optional_xml(target_of(relations_, "styles")));
  const std::string strings = target_of(relations_, "sharedStrings");
  if (!package.has(strings)) return;
  package.xml(strings, {"si", [&](const Element&, Element item) {
                          if (strings_.size() == limits::kSheetCells)
                            fail_past_limit("it has more texts than the limit of ",
                                            limits::kSheetCells);
                          strings_.push_back(text_of(std::move(item)));
                        }});
}

// Without its phonetic runs.
Workbook::Text Workbook::text_of(Element item) {
  Text text;
  const bool has_runs = static_cast<bool>(item.child("r"));
  for (Element& child : item.children) {
    if (!child.is(" t r ")) continue;
    const std::string plain =
        unescape_cell_text(child.name == "t" ? child.text : child.child("t").text);
    text.plain += plain;
    if (!has_runs) continue;
    Element& run = text.runs.emplace_back(Element{"r"});
    if (Element* font = child.find("rPr")) run.children.push_back(std::move(*font));
    run.children.push_back({"t", {}, {}, plain});
  }
  return text;
}

void Workbook::read_formats(const Element& styles) {
  std::map<double, std::string> codes;
  for (const Element& format : styles.child("numFmts").children)
    codes[format.number("numFmtId")] = format["formatCode"];
  constexpr std::size_t kMostStyles = 65'536;
  for (const Element& style : styles.child("cellXfs").children | std::views::take(kMostStyles)) {
    const double id = style.number("numFmtId");
    const Element& fill =
        item_of(styles.child("fills"), style.number("fillId")).child("patternFill");
    looks_.push_back(
        {codes.contains(id) ? NumberFormat(codes[id])
                            : NumberFormat::built_in(static_cast<int>(std::clamp(id, 0.0, 999.0))),
         colour_in(item_of(styles.child("fonts"), style.number("fontId")).child("color")),
         fill["patternType"] == "solid" ? colour_in(fill.child("fgColor")) : std::nullopt,
         !fill || (fill.has("patternType") && fill["patternType"] != "none")});
    // A format may give a colour of its own, as [Red] does.
    if (codes.contains(id) && codes[id].find('[') != std::string::npos) looks_.back().ink.reset();
  }
  looks_.emplace_back();
  has_conditional_fills_ = static_cast<bool>(styles.child("dxfs").descendant("fill"));
}

const Workbook::Look& Workbook::look_of(const SheetCell& cell) const {
  return looks_[std::min(static_cast<std::size_t>(std::abs(cell.xml.number("s"))),
                         looks_.size() - 1)];
}

void Workbook::show(SheetCell& cell) {
  const NumberFormat& format = look_of(cell).format;
  const std::string& type = cell.xml["t"];
  const std::string_view value = trim(cell.xml.child("v").text);
  double number = 0;
  const bool is_number = !value.empty() &&
                         std::from_chars(value.begin(), value.end(), number).ptr == value.end() &&
                         std::isfinite(number);
  if (type == "b" && is_number) {
    cell.shown = number != 0 ? "TRUE" : "FALSE";
    return;
  }
  if ((type.empty() || type == "n") && is_number) {
    cell.shown = format.show(number, has_1904_dates_);
    cell.is_hidden_by_format = format.hides(number);
    return;
  }
  Text text{unescape_cell_text(cell.xml.child("v").text)};
  if (type == "s") {
    if (!value.empty() &&
        (!is_number || number < 0 || number >= static_cast<double>(strings_.size())))
      fail(ErrorCode::input, "a cell refers to a text that the workbook lacks");
    text = value.empty() ? Text() : strings_[static_cast<std::size_t>(number)];
  } else if (Element* own = cell.xml.find("is")) {
    text = text_of(std::move(*own));
  }
  cell.is_text = type != "e" && type != "d";
  cell.is_hidden_by_format = format.hides_text() && !text.plain.empty();
  cell.shown = cell.is_hidden_by_format ? format.show(text.plain) : std::move(text.plain);
  if (!cell.is_hidden_by_format) cell.runs = std::move(text.runs);
}

void Workbook::hide_if_illegible(SheetCell& cell, sources::Colour ground) const {
  const Look& look = look_of(cell);
  if (!cell.shown.empty() && cell.runs.empty() &&
      sources::are_alike(look.ink, look.has_fill ? look.fill : ground)) {
    cell.is_hidden_by_format = true;
    cell.shown.clear();
  }
}

Element Workbook::read_sheet(const std::string& part, const std::function<void(SheetRow)>& use) {
  constexpr double kLowest = 1.5;  // In points.
  const Relations relations = package_.relations_of(part);
  const bool is_plain = !has_conditional_fills_ && target_of(relations, "table").empty() &&
                        target_of(relations, "image").empty();
  const sources::Colour ground = is_plain ? sources::kWhite : std::nullopt;
  std::vector<bool> hidden_columns;
  std::size_t next_row = 0;
  const auto take = [&](const Element& sheet, Element xml) {
    if (hidden_columns.empty()) hidden_columns = hidden_columns_of(sheet);
    SheetRow row{xml.has("r") ? CellPlace::of(xml["r"]).row : next_row};
    if (row.number < next_row || row.number >= kRows)
      fail(ErrorCode::input, "its rows are out of order");
    next_row = row.number + 1;
    row.is_hidden = xml.is_true("hidden") || (xml.has("ht") && xml.number("ht") < kLowest);
    row.cells.reserve(xml.children.size());
    for (Element& one : std::exchange(xml.children, {})) {
      if (one.name != "c") continue;
      const std::size_t next = row.cells.empty() ? 0 : row.cells.back().column + 1;
      SheetCell& cell = row.cells.emplace_back(
          SheetCell{one.has("r") ? CellPlace::of(one["r"]).column : next, std::move(one)});
      if (cell.column >= kColumns) fail(ErrorCode::input, "a cell lies outside the sheet");
      cell.is_in_hidden_column = hidden_columns[cell.column];
      show(cell);
      hide_if_illegible(cell, ground);
      // Any number of cells can show one long text.
      shown_bytes_ += cell.shown.size() + cell.runs.size() * sizeof(Element);
    }
    if (shown_bytes_ > limits::kInflatedBytes)
      fail_past_limit("its cells hold more text than the limit of ", limits::kInflatedBytes >> 30U,
                      " GiB");
    std::ranges::stable_sort(row.cells, {}, &SheetCell::column);
    row.xml = std::move(xml);
    use(std::move(row));
  };
  return package_.xml(part, {"row", take});
}

}  // namespace hushpage::office
