#include "formats/markdown_table.h"

#include <algorithm>
#include <regex>
#include <vector>

#include "formats/markdown_escape.h"
#include "formats/prose.h"
#include "text/unicode.h"

namespace hushpage::markdown {
namespace {

// The leading rows in which a column header starts, and no text but headers and a first column.
// A table that marks no header below its first row gets that row as its header.
std::size_t count_header_rows(const Table& table) {
  std::vector<bool> has_header(table.rows);
  std::vector<bool> has_body_text(table.rows);
  std::size_t first_column = table.columns;
  for (const Cell& cell : table.cells) first_column = std::min(first_column, cell.column);
  bool header_below = false;
  bool first_column_is_header = false;
  for (const Cell& cell : table.cells) {
    if (cell.role == CellRole::column_header) {
      has_header[cell.row] = true;
      header_below |= cell.row + cell.row_span > 1;
      first_column_is_header |= cell.row > 0 && cell.column == first_column;
    } else if (cell.column != first_column && !trim(cell.text).empty()) {
      has_body_text[cell.row] = true;
    }
  }
  std::size_t rows = 0;
  while (rows < table.rows && has_header[rows] &&
         !(has_body_text[rows] && (rows > 0 || first_column_is_header))) {
    ++rows;
  }
  return rows == 0 && !header_below ? 1 : rows;
}

bool is_numeric_cell(const std::string& text) {
  static const std::regex number(
      R"([+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|\d{1,3}(,\d{3})*\.\d*)|-?inf|nan)",
      std::regex::optimize | std::regex::nosubs);
  static const std::regex grouped(R"([+-]?\d{1,3}(,\d{3})+)", std::regex::nosubs);
  constexpr std::size_t kLongest = 100;  // std::regex recurses per character.
  return text.size() <= kLongest &&
         (std::regex_match(text, number) || std::regex_match(text, grouped));
}

struct Column {
  std::vector<std::string> lines;  // The header, then the body.
  std::size_t width = 0;
  bool is_numeric = false;
};

Column make_column(const Table& table, const Grid& grid, std::size_t index,
                   std::size_t header_rows) {
  std::vector<std::string> stacked;
  Column column{{""}};
  bool has_words = false;
  for (std::size_t row = 0; row < table.rows; ++row) {
    std::string text = escape_cell(grid.at(row, index).text);
    if (row < header_rows) {
      if (!text.empty() && (stacked.empty() || stacked.back() != text)) stacked.push_back(text);
      continue;
    }
    text = std::string(trim(text));
    const bool is_neutral = text.empty() || text == "True" || text == "False";
    if (!is_neutral && !has_words) has_words = !(column.is_numeric = is_numeric_cell(text));
    column.width = std::max(column.width, count_code_points(text));
    column.lines.push_back(std::move(text));
  }
  column.lines.front() = join(stacked, " - ");
  column.width = std::max(column.width, count_code_points(column.lines.front()) + 2);
  return column;
}

}  // namespace

TableLines lines_of(const Table& table) {
  const Grid grid(table);
  const std::size_t header_rows = count_header_rows(table);
  const std::size_t count = table.rows - header_rows;
  TableLines lines{"|", std::vector<std::string>(count, "|"), std::vector<std::string>(count)};
  std::string rule = "\n|";
  for (std::size_t i = 0; i < table.columns; ++i) {
    const std::vector<std::string> texts = make_column(table, grid, i, header_rows).lines;
    lines.header += ' ' + texts[0] + " |";
    rule += "---|";
    for (std::size_t row = 0; row < count; ++row) {
      const std::string& text = texts[row + 1];
      lines.rows[row] += ' ' + text + " |";
      if (!text.empty()) lines.rows_as_prose[row] += join({texts[0], text}, ": ") + '\n';
    }
  }
  lines.header += rule;
  return lines;
}

std::string write_table(const Table& table) {
  if (table.rows == 0 || table.columns == 0) return "";
  const Grid grid(table);
  const std::size_t header_rows = count_header_rows(table);
  std::vector<Column> columns;
  columns.reserve(table.columns);
  for (std::size_t i = 0; i < table.columns; ++i) {
    columns.push_back(make_column(table, grid, i, header_rows));
  }

  std::string out;
  for (std::size_t line = 0; line < columns.front().lines.size(); ++line) {
    out += line == 0 ? "|" : "\n|";
    for (const Column& column : columns) {
      const std::string& text = column.lines[line];
      const std::string padding(column.width - count_code_points(text), ' ');
      out.append(" ").append(column.is_numeric ? padding + text : text + padding).append(" |");
    }
    if (line > 0) continue;
    out += "\n|";
    for (const Column& column : columns) out.append(column.width + 2, '-').append("|");
  }
  return out;
}

}  // namespace hushpage::markdown
