#include "sources/office/shapes.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "sources/compound/format.h"
#include "sources/office/chart.h"
#include "sources/office/line.h"
#include "sources/office/math.h"
#include "sources/office/part_kinds.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

std::size_t span_of(const Element& cell, const char* key, std::size_t most) {
  return static_cast<std::size_t>(std::clamp(cell.number(key), 1.0, static_cast<double>(most)));
}

}  // namespace

Block comment_of(const std::string& author, const std::string& text) {
  return {BlockKind::text,
          concat("Comment", author.empty() ? "" : " by ", author, ": ", trim(text))};
}

std::string words_in(const Element& element) {
  std::string text;
  for_each_element(element, [&](const Element& one) {
    if (one.is(" w:p a:p a:br w:br ") && !text.empty()) text += '\n';
    if (one.is(" w:t a:t t c:v p:text ")) text += one.text;
  });
  return std::string(trim(text));
}

const Element& chosen_branch(const Element& alternatives) {
  return alternatives.child(alternatives.child("mc:Choice") ? "mc:Choice" : "mc:Fallback");
}

Shapes::Shapes(const Package& package, const std::string& part, sources::DocumentReader& reader,
               ReadBox read_box)
    : package_(package),
      reader_(reader),
      relations_(package.relations_of(part)),
      read_box_(std::move(read_box)) {
  for (const auto& [id, relation] : relations_) {
    if (relation.is_external) continue;
    if (is_listed(relation.type, " oleObject aFChunk subDocument chartEx "))
      note_dropped(relation, reader.omissions);
  }
}

std::string Shapes::address_of(const std::string& id) const {
  const auto relation = relations_.find(id);
  return relation != relations_.end() && relation->second.is_external ? relation->second.target
                                                                      : "";
}

std::string Shapes::target_of_id(const std::string& id) const {
  const auto relation = relations_.find(id);
  return relation != relations_.end() && !relation->second.is_external ? relation->second.target
                                                                       : "";
}

Element Shapes::part(const std::string& name) const {
  Element root;
  if (name.empty()) return root;
  if (const auto fault = sources::fault_in([&] { root = package_.xml(name); }))
    reader_.omissions.left_out.emplace_back(name, *fault);
  return root;
}

void Shapes::add(const Element& holder, std::vector<Block>& blocks) const {
  add_within(holder, "", blocks);
}

void Shapes::add_within(const Element& element, std::string description,
                        std::vector<Block>& blocks) const {
  const std::string& name = element.name;
  if (name == "mc:AlternateContent") return add_within(chosen_branch(element), description, blocks);
  if (name == "w:txbxContent" && read_box_) return read_box_(element, blocks);
  if (name.ends_with(":txBody")) return add_text(element, BlockKind::text, false, blocks);
  if (name == "a:tbl") return blocks.push_back(table_of(element));
  if (name == "c:chart") return blocks.push_back(chart_of(part(target_of_id(element["r:id"]))));
  if (name == "v:textpath" && has_letter_or_digit(element["string"]))
    blocks.push_back({BlockKind::text, element["string"]});
  if (name == "dgm:relIds") {
    const Element data = part(target_of_id(element["r:dm"]));
    for (const Element& point : data.child("dgm:ptLst").children) {
      if (std::string text = words_in(point); !text.empty())
        add_list_item({BlockKind::list_item, std::move(text)}, 0, blocks);
    }
  }
  if (element.is(" a:blip v:imagedata ")) {
    const std::string target = target_of_id(element[name == "a:blip" ? "r:embed" : "r:id"]);
    return blocks.push_back(reader_.picture(description, [&] { return package_.read(target); }));
  }
  if (element.has("alt")) description = element["alt"];
  for (const Element& child : element.children) {
    const Element& named = child.name.find(":nv") != std::string::npos && !child.children.empty()
                               ? child.children[0]
                               : child;
    // Some programs describe a picture by the name of its file.
    if (named.has("descr") &&
        !sources::names_pages(std::filesystem::path(named["descr"]).extension()))
      description = named["descr"];
    add_within(child, description, blocks);
  }
}

void Shapes::add_text(const Element& body, BlockKind kind, bool has_bullets,
                      std::vector<Block>& blocks) const {
  constexpr double kDeepest = 8;
  std::vector<Block> own;
  for (const Element& paragraph : body.children) {
    Line line;
    for (const Element& run : paragraph.children) {
      const Element& look = run.child("a:rPr");
      if (run.name == "a:br") line.add("\n");
      if (const Element& equation = run.descendant("m:oMath")) line.add_formula(latex_of(equation));
      line.add(run.child("a:t").text, {.bold = look.is_true("b"),
                                       .italic = look.is_true("i"),
                                       .strikethrough = look["strike"].ends_with("lStrike") ||
                                                        look["strike"] == "sngStrike",
                                       .link = address_of(look.child("a:hlinkClick")["r:id"])});
    }
    const Element& format = paragraph.child("a:pPr");
    const bool is_numbered = static_cast<bool>(format.child("a:buAutoNum"));
    const bool is_item =
        kind == BlockKind::text && !format.child("a:buNone") &&
        (has_bullets || is_numbered || format.child("a:buChar") || format.child("a:buBlip"));
    for (Block& block : line.as(is_item ? BlockKind::list_item : kind)) {
      block.is_numbered = is_item && is_numbered;
      is_item ? add_list_item(
                    std::move(block),
                    static_cast<std::size_t>(std::clamp(format.number("lvl"), 0.0, kDeepest)), own)
              : own.push_back(std::move(block));
    }
  }
  std::ranges::move(own, std::back_inserter(blocks));
}

// Every place of the grid has a cell. Those that another covers say so.
Block Shapes::table_of(const Element& table) const {
  Block block{BlockKind::table};
  Table& grid = block.table;
  const auto rows =
      static_cast<std::size_t>(std::ranges::count(table.children, "a:tr", &Element::name));
  for (const Element& row : table.children) {
    if (row.name != "a:tr") continue;
    const auto columns =
        static_cast<std::size_t>(std::ranges::count(row.children, "a:tc", &Element::name));
    std::size_t column = 0;
    for (const Element& cell : row.children) {
      if (cell.name != "a:tc") continue;
      if (!cell.is_true("hMerge") && !cell.is_true("vMerge")) {
        grid.cells.push_back({words_in(cell), grid.rows, column,
                              span_of(cell, "rowSpan", rows - grid.rows),
                              span_of(cell, "gridSpan", columns - column),
                              grid.rows == 0 ? CellRole::column_header : CellRole::data});
      }
      ++column;
    }
    grid.columns = std::max(grid.columns, columns);
    ++grid.rows;
  }
  check_table_size(grid.rows, grid.columns);
  return block;
}

}  // namespace hushpage::office
