#include "sources/office/chart.h"

#include <map>
#include <string>
#include <vector>

#include "sources/office/excel/number_format.h"
#include "sources/office/shapes.h"

namespace hushpage::office {
namespace {

// docling's name for it.
std::string class_of(const std::string& plot) {
  for (const char* kind : {"bar", "line", "pie", "scatter"}) {
    if (plot.starts_with(std::string("c:") + kind)) return std::string(kind) + "_chart";
  }
  return plot == "c:doughnutChart" ? "pie_chart" : "other_chart";
}

std::map<double, std::string> points_of(const Element& values) {
  const Element& code = values.descendant("c:formatCode");
  const NumberFormat format(code.text);
  std::map<double, std::string> points;
  for_each_element(values, [&](const Element& point) {
    if (point.name != "c:pt") return;
    const Element value{"", {{"v", point.child("c:v").text}}};
    const bool is_number = code && (value.number("v") != 0 || value["v"] == "0");
    std::string& text = points[point.number("idx")];
    text.append(text.empty() ? "" : " ")
        .append(is_number ? format.show(value.number("v"), false) : value["v"]);
  });
  return points;
}

}  // namespace

Block chart_of(const Element& part) {
  Block block{BlockKind::picture};
  const Element& chart = part.child("c:chart");
  for_each_element(chart, [&](const Element& title) {
    if (title.name == "c:title" && !words_in(title).empty())
      block.captions.push_back({BlockKind::caption, words_in(title)});
  });
  std::map<double, std::string> categories;
  Table& table = block.table;
  std::vector<std::map<double, std::string>> columns;
  for (const Element& plot : chart.child("c:plotArea").children) {
    for (const Element& series : plot.children) {
      if (series.name != "c:ser") continue;
      if (columns.empty()) block.picture.classification = class_of(plot.name);
      categories.merge(points_of(series.child(series.child("c:cat") ? "c:cat" : "c:xVal")));
      columns.push_back(points_of(series.child(series.child("c:val") ? "c:val" : "c:yVal")));
      for (const auto& [index, text] : columns.back()) categories[index];
      table.cells.push_back({.text = words_in(series.child("c:tx")),
                             .column = columns.size(),
                             .role = CellRole::column_header});
    }
  }
  if (categories.empty()) table = {};
  if (categories.empty()) return block;
  check_table_size(categories.size() + 1, columns.size() + 1);
  table.rows = 1;
  table.columns = columns.size() + 1;
  for (const auto& [index, name] : categories) {
    table.cells.push_back({.text = name, .row = table.rows, .role = CellRole::row_header});
    for (std::size_t i = 0; i < columns.size(); ++i)
      table.cells.push_back({columns[i][index], table.rows, i + 1});
    ++table.rows;
  }
  return block;
}

}  // namespace hushpage::office
