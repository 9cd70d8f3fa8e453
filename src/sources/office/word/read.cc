#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "sources/office/line.h"
#include "sources/office/math.h"
#include "sources/office/shapes.h"
#include "sources/office/word/numbering.h"
#include "sources/office/word/shown_text.h"
#include "sources/office/word/word.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

bool has_fixed_pitch(const std::string& font) {
  const std::string name = lower_case(font);
  return std::ranges::any_of(
      std::array{"courier", "consolas", "menlo", " mono", "source code", "lucida console"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

// A font of symbols has its own meaning for each code. One that is not known here is U+FFFD.
std::string symbol_of(const Element& symbol) {
  static const std::map<unsigned long, char32_t> wingdings = {
      {0x6C, U'●'}, {0x6E, U'■'}, {0x6F, U'☐'}, {0x71, U'☐'}, {0x78, U'☒'}, {0xA7, U'▪'},
      {0xA8, U'☐'}, {0x28, U'☎'}, {0x2A, U'✉'}, {0x4A, U'☺'}, {0xDF, U'←'}, {0xE0, U'→'},
      {0xFB, U'✗'}, {0xFC, U'✓'}, {0xFD, U'☒'}, {0xFE, U'☑'}};
  static const std::map<unsigned long, char32_t> signs = {
      {0xA3, U'≤'}, {0xAE, U'→'}, {0xB0, U'°'}, {0xB1, U'±'}, {0xB3, U'≥'}, {0xB4, U'×'},
      {0xB7, U'•'}, {0xB9, U'≠'}, {0x44, U'Δ'}, {0x53, U'Σ'}, {0x57, U'Ω'}};
  constexpr std::u32string_view kGreek = U"αβχδεφγηιϕκλμνοπθρστυϖωξψζ";
  const unsigned long code = std::strtoul(symbol["w:char"].c_str(), nullptr, 16) & 0xFFU;
  char32_t character = U'\uFFFD';
  if (symbol["w:font"] == "Wingdings" && wingdings.contains(code)) character = wingdings.at(code);
  if (symbol["w:font"] == "Symbol" && signs.contains(code)) character = signs.at(code);
  if (symbol["w:font"] == "Symbol" && code >= 'a' && code <= 'z') character = kGreek[code - 'a'];
  return to_utf8({&character, 1});
}

class WordReader {
 public:
  WordReader(const Package& package, sources::DocumentReader& reader)
      : package_(package),
        reader_(reader),
        relations_(package.relations_of(package.main_part())),
        styles_(package.optional_xml(target_of(relations_, "styles"))),
        numbering_(package.optional_xml(target_of(relations_, "numbering")), styles_) {}

  std::vector<Block> read() && {
    std::vector<Block> blocks;
    add_margins("header", BlockKind::page_header, blocks);
    open(package_.main_part());
    add_flow(shown(package_.xml(package_.main_part())).child("w:body"), blocks);
    add_notes("footnotes", blocks);
    add_notes("endnotes", blocks);
    for (const Element& comment : load(target_of(relations_, "comments")).children)
      blocks.push_back(comment_of(comment["w:author"], words_in(comment)));
    add_margins("footer", BlockKind::page_footer, blocks);
    return blocks;
  }

 private:
  struct Paragraph {
    const Element& xml;
    Line line;
    std::vector<Block> held;  // Its pictures and text boxes.
    bool has_usual_pitch = false;
  };

  void open(const std::string& part) {
    shapes_.emplace(package_, part, reader_, std::bind_front(&WordReader::add_flow, this));
  }

  // White text stays, since its ground is not looked at.
  Element shown(Element part) {
    accept_changes(part, reader_.omissions);
    drop_hidden_text(part, styles_, true, reader_.omissions);
    sources::Omissions uncounted;
    resolve_fields(part, true, uncounted);
    return part;
  }

  Element load(const std::string& part) {
    if (part.empty()) return {};
    open(part);
    return shown(shapes_->part(part));
  }

  void add_margins(const char* type, BlockKind kind, std::vector<Block>& blocks) {
    std::set<std::string> seen;
    for (const auto& [id, relation] : relations_) {
      std::vector<Block> content;
      if (relation.type == type) add_flow(load(relation.target), content);
      const std::string text = plain_text_in(content);
      if (has_letter(text) && seen.insert(text).second)
        blocks.push_back({.kind = kind, .text = text, .is_furniture = true});
    }
  }

  void add_notes(const char* type, std::vector<Block>& blocks) {
    for (const Element& note : load(target_of(relations_, type)).children) {
      const auto number = note_numbers_.find(note.name + "Reference" + note["w:id"]);
      if (number == note_numbers_.end()) continue;
      std::vector<Block> content;
      add_flow(note, content);
      blocks.push_back(
          {BlockKind::footnote, concat('[', number->second, "] ", plain_text_in(content))});
    }
  }

  void add_flow(const Element& holder, std::vector<Block>& blocks) {
    for (const Element& child : holder.children) {
      if (child.name == "w:p") {
        add_paragraph(child, blocks);
      } else if (child.name == "w:tbl") {
        add_table(child, blocks);
      } else {
        add_flow(child.name == "mc:AlternateContent" ? chosen_branch(child) : child, blocks);
      }
    }
  }

  void add_run(const Element& run, const std::string& link, Paragraph& paragraph) {
    const auto property = [&](const char* name) -> const Element& {
      return styles_.of_run(run, paragraph.xml, name);
    };
    const std::string& rise = property("w:vertAlign")["w:val"];
    const std::string& address = run.has("link") ? run["link"] : link;
    const Style style{is_on(property("w:b")),
                      is_on(property("w:i")),
                      address.empty() && is_on(property("w:u")),
                      is_on(property("w:strike")) || is_on(property("w:dstrike")),
                      rise == "subscript",
                      rise == "superscript",
                      address};
    for (const Element& child : run.children) {
      if (child.name == "w:t") {
        paragraph.line.add(child.text, style);
        if (!trim(child.text).empty() && !has_fixed_pitch(property("w:rFonts")["w:ascii"]))
          paragraph.has_usual_pitch = true;
      } else if (child.is(" w:tab w:ptab w:br w:cr w:noBreakHyphen ")) {
        paragraph.line.add(child.name.ends_with("tab")       ? "\t"
                           : child.name == "w:noBreakHyphen" ? "-"
                                                             : "\n",
                           style);
      } else if (child.is(" w:footnoteReference w:endnoteReference ")) {
        const auto number =
            note_numbers_.try_emplace(child.name + child["w:id"], note_numbers_.size() + 1).first;
        paragraph.line.add(concat('[', number->second, ']'));
      } else if (child.name == "w:sym") {
        paragraph.line.add(symbol_of(child), style);
      } else if (child.name == "w:ruby") {
        add_inline(child.child("w:rubyBase"), link, paragraph);
      } else if (child.name == "mc:AlternateContent" && chosen_branch(child).child("w:t")) {
        add_run(chosen_branch(child), link, paragraph);
      } else if (child.name != "w:rPr") {
        shapes_->add(child, paragraph.held);
      }
    }
  }

  void add_inline(const Element& holder, const std::string& link, Paragraph& paragraph) {
    for (const Element& child : holder.children) {
      if (child.name == "w:r") {
        add_run(child, link, paragraph);
      } else if (child.name == "m:oMath") {
        paragraph.line.add_formula(latex_of(child));
      } else if (child.name != "w:pPr") {
        add_inline(child.name == "mc:AlternateContent" ? chosen_branch(child) : child,
                   child.name == "w:hyperlink" ? shapes_->address_of(child["r:id"]) : link,
                   paragraph);
      }
    }
  }

  // "List Bullet 2" is a list of its own, which only its indent puts below the first.
  std::size_t level_by_style(const Element& paragraph) const {
    const std::vector<const Element*> styles = styles_.styles_of(paragraph);
    const std::string name = styles.empty() ? "" : lower_case(styles[0]->child("w:name")["w:val"]);
    return name.starts_with("list ") && name.back() >= '2' && name.back() <= '5' ? name.back() - '1'
                                                                                 : 0;
  }

  // With a heading's level.
  std::pair<BlockKind, int> kind_of(const Paragraph& paragraph) const {
    constexpr double kBodyLevel = 9;
    for (const Element* style : styles_.styles_of(paragraph.xml)) {
      const std::string name = lower_case(style->child("w:name")["w:val"]);
      if (name == "title") return {BlockKind::title, 1};
      if (name == "caption") return {BlockKind::caption, 1};
      if (name.size() == 9 && name.starts_with("heading ") && name[8] > '0' && name[8] <= '9')
        return {BlockKind::heading, name[8] - '0'};
      if (is_listed(replace_all(name, " ", ""), " sourcecode code codeblock htmlpreformatted "))
        return {BlockKind::code, 1};
    }
    const Element& outline = styles_.of_paragraph(paragraph.xml, "w:outlineLvl");
    if (outline && outline.number("w:val") >= 0 && outline.number("w:val") < kBodyLevel)
      return {BlockKind::heading, static_cast<int>(outline.number("w:val")) + 1};
    // A typewriter's font alone may be a letter's.
    const bool is_code = !paragraph.has_usual_pitch &&
                         paragraph.line.plain().find_first_of("={}") != std::string::npos &&
                         paragraph.line.plain().find('$') == std::string::npos;
    return {is_code ? BlockKind::code : BlockKind::text, 1};
  }

  void add_paragraph(const Element& xml, std::vector<Block>& blocks) {
    Paragraph paragraph{xml};
    add_inline(xml, "", paragraph);
    auto [kind, level] = kind_of(paragraph);
    const std::optional<Numbering::Item> item = numbering_.next(xml);
    if (item && (kind == BlockKind::text || kind == BlockKind::code)) kind = BlockKind::list_item;
    const bool follows_code = !blocks.empty() && blocks.back().kind == BlockKind::code;
    if (kind == BlockKind::code && follows_code) {
      blocks.back().text += "\n" + paragraph.line.verbatim();
    } else if (kind == BlockKind::code) {
      blocks.push_back({kind, paragraph.line.verbatim()});
    }
    for (Block& block : kind == BlockKind::code ? std::vector<Block>() : paragraph.line.as(kind)) {
      block.level = level;
      if (item && kind == BlockKind::list_item) {
        block.marker = item->marker;
        block.is_numbered = !item->marker.empty();
        add_list_item(std::move(block), std::max(item->level, level_by_style(xml)), blocks);
        continue;
      }
      if (item && !item->marker.empty() && !block.text.empty())
        block.text.insert(0, item->marker + " ");
      blocks.push_back(std::move(block));
    }
    std::ranges::move(paragraph.held, std::back_inserter(blocks));
  }

  void add_table(const Element& xml, std::vector<Block>& blocks) {
    constexpr double kWidest = 64;
    const auto count = [&](const Element& setting, double least) {
      return static_cast<std::size_t>(std::clamp(setting.number("w:val"), least, kWidest));
    };
    // One cell is a frame around its content.
    const auto is_only = [](const Element& holder, const char* name) {
      return std::ranges::count(holder.children, name, &Element::name) == 1;
    };
    if (is_only(xml, "w:tr") && is_only(xml.child("w:tr"), "w:tc")) return add_flow(xml, blocks);

    Table table;
    std::vector<Block> pictures;
    std::map<std::size_t, std::size_t> above;  // By column, the index of the last cell there.
    for (const Element& row : xml.children) {
      if (row.name != "w:tr") continue;
      std::size_t column = count(row.child("w:trPr").child("w:gridBefore"), 0);
      const bool is_header = table.rows == 0 || is_on(row.child("w:trPr").child("w:tblHeader"));
      for (const Element& cell : row.children) {
        if (cell.name != "w:tc") continue;
        std::vector<Block> content;
        add_flow(cell, content);
        const auto held = std::ranges::stable_partition(
            content, [](const Block& block) { return block.kind != BlockKind::picture; });
        std::ranges::move(held, std::back_inserter(pictures));
        content.erase(held.begin(), held.end());
        Cell own{plain_text_in(content),
                 table.rows,
                 column,
                 1,
                 count(cell.child("w:tcPr").child("w:gridSpan"), 1),
                 is_header ? CellRole::column_header : CellRole::data};
        column += own.column_span;
        const Element& merge = cell.child("w:tcPr").child("w:vMerge");
        Cell* upper = merge && merge["w:val"] != "restart" && above.contains(own.column)
                          ? &table.cells[above[own.column]]
                          : nullptr;
        if (upper != nullptr && own.text.empty() && upper->row + upper->row_span == own.row &&
            upper->column_span == own.column_span) {
          ++upper->row_span;
        } else {
          above[own.column] = table.cells.size();
          table.cells.push_back(std::move(own));
        }
      }
      table.columns = std::max(table.columns, column);
      ++table.rows;
    }
    check_table_size(table.rows, table.columns);
    if (!table.cells.empty())
      blocks.push_back({.kind = BlockKind::table, .table = std::move(table)});
    std::ranges::move(pictures, std::back_inserter(blocks));
  }

  const Package& package_;
  sources::DocumentReader& reader_;
  Relations relations_;
  WordStyles styles_;
  Numbering numbering_;
  std::optional<Shapes> shapes_;  // Of the part that is being read.
  std::map<std::string, std::size_t> note_numbers_;
};

}  // namespace

std::vector<Page> read_word(const sources::File& file, sources::DocumentReader& reader) {
  const Package package(file.input);
  return {{.blocks = WordReader(package, reader).read()}};
}

}  // namespace hushpage::office
