#include "sources/pages/page_structure.h"

#include "base/fail.h"
#include "formats/labels.h"
#include "layout/page_joiner.h"
#include "text/bidi.h"
#include "text/language.h"
#include "text/unicode.h"

namespace hushpage::pages {
namespace {

using pdf::Element;
using pdf::NewWord;

// A line is written from left to right, since viewers reorder right-to-left text themselves.
void put_lines_in_visual_order(std::vector<NewWord>& words) {
  for (auto first = words.begin(); first != words.end();) {
    const Affine level = Affine::turn(-angle_of(first->place));
    const auto box_of = [&](const NewWord& word) { return bounds_of(level(word.place)); };
    const Box start = box_of(*first);
    const auto end = std::find_if(first + 1, words.end(), [&](const NewWord& word) {
      return std::abs(box_of(word).centre().y - start.centre().y) > start.height() / 2;
    });
    if (std::any_of(first, end, [](const NewWord& word) { return has_right_to_left(word.text); }))
      std::ranges::sort(first, end, {}, [&](const NewWord& word) { return box_of(word).left; });
    first = end;
  }
}

// As it is read, with the placeholders.
std::string spoken_text(const Element& element) {
  if (!element.actual_text.empty()) return element.actual_text + ' ';
  std::string text;
  for (const NewWord& word : element.words) text += word.text + (word.has_space_after ? " " : "");
  for (const Element& child : element.children) text += spoken_text(child);
  return text;
}

std::string cell_attributes(const Cell& cell) {
  std::string entries;
  if (cell.row_span > 1) entries += concat("/RowSpan ", cell.row_span);
  if (cell.column_span > 1) entries += concat("/ColSpan ", cell.column_span);
  if (cell.role != CellRole::data)
    entries += cell.role == CellRole::column_header ? "/Scope/Column" : "/Scope/Row";
  return entries.empty() ? "" : "/O/Table" + entries;
}

class StructureBuilder {
 public:
  explicit StructureBuilder(PageContents contents) : contents_(std::move(contents)) {
    contents_.takers.resize(contents_.words.size());
  }

  std::vector<Element> elements_of(const Page& page) && {
    Element root;
    add_blocks(page.blocks, root);
    Element rest{"P"};
    for (std::size_t id = 0; id < contents_.words.size(); ++id) add_word(id, true, rest);
    for (std::size_t i = 0; i < contents_.removals.size(); ++i) add_removal(i, rest);
    keep(std::move(rest), root);
    add_pictured_words(root);
    finish(root);
    return std::move(root.children);
  }

 private:
  static void keep(Element element, Element& parent) {
    if (!element.children.empty()) parent.children.push_back(std::move(element));
  }

  // Right-to-left words are stored as they are seen, so their element says how they are read.
  static void finish(Element& element) {
    if (std::ranges::any_of(element.words,
                            [](const NewWord& word) { return has_right_to_left(word.text); })) {
      element.role = "Span";
      element.actual_text = trim(spoken_text(element));
      put_lines_in_visual_order(element.words);
    }
    for (Element& child : element.children) finish(child);
  }

  void add_pictured_words(Element& root) const {
    if (contents_.pictured_words.empty()) return;
    Box place = bounds_of(contents_.pictured_words[0].place);
    std::string text = "Text in a picture:";
    for (const NewWord& word : contents_.pictured_words) {
      place = place.joined(bounds_of(word.place));
      text += ' ' + word.text;
    }
    root.children.push_back(
        {.role = "Figure", .areas = {{corners_of(place)}}, .description = text});
  }

  void add_removal(std::size_t index, Element& parent) {
    if (!contents_.removals[index].areas.empty() && !is_in_margin_)
      parent.children.push_back(std::exchange(contents_.removals[index], {}));
  }

  void add_word(std::size_t id, bool has_space_after, Element& parent) {
    if (const std::optional<std::size_t>& taker = contents_.takers[id]) add_removal(*taker, parent);
    std::optional<NewWord> word = std::exchange(contents_.words[id], std::nullopt);
    if (!word) return;
    if (parent.children.empty() || !parent.children.back().role.empty())
      parent.children.emplace_back();
    word->has_space_after = has_space_after;
    parent.children.back().words.push_back(std::move(*word));
  }

  void add_words(std::span<const WordSpan> spans, Element& parent) {
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const bool is_joined = i + 1 < spans.size() && spans[i].place.size() > 0 &&
                             spans[i + 1].place.begin == spans[i].place.end;
      add_word(spans[i].word, !is_joined, parent);
    }
  }

  Element element_of(const char* role, std::span<const WordSpan> spans) {
    Element element{role};
    add_words(spans, element);
    return element;
  }

  Element list_item(const Block& block) {
    const std::size_t markers = !block.words.empty() && block.words[0].place.size() == 0 ? 1 : 0;
    Element item{"LI"};
    keep(element_of("Lbl", std::span(block.words).first(markers)), item);
    Element body = element_of("LBody", std::span(block.words).subspan(markers));
    add_blocks(block.children, body);
    keep(std::move(body), item);
    return item;
  }

  Element table(const Table& cells) {
    const Grid grid(cells);
    Element table{"Table"};
    for (std::size_t row = 0; row < cells.rows; ++row) {
      Element line{"TR"};
      for (std::size_t column = 0; column < cells.columns; ++column) {
        if (!grid.starts(row, column)) continue;
        const Cell& cell = grid.at(row, column);
        line.children.push_back(element_of(cell.role == CellRole::data ? "TD" : "TH", cell.words));
        line.children.back().attributes = cell_attributes(cell);
      }
      table.children.push_back(std::move(line));
    }
    return table;
  }

  static void add_figure(const Block& block, Element& parent) {
    if (block.regions.empty()) return;
    const std::string& kind = block.picture.classification;
    parent.children.push_back({.role = "Figure",
                               .areas = {{corners_of(block.regions[0].box)}},
                               .description = kind.empty() ? "Picture" : humanize(kind)});
  }

  Element text_element(const Block& block) {
    Element element = element_of("P", block.words);
    if (block.kind == BlockKind::inline_run) {
      for_each_block(block.children, [&](const Block& part) { add_words(part.words, element); });
    } else if (block.kind == BlockKind::title || block.kind == BlockKind::heading) {
      element.role = "H";
      element.level = block.kind == BlockKind::title ? 0 : block.level;
      element.title = trim(spoken_text(element));
    } else if (block.kind == BlockKind::formula) {
      element.role = "Formula";
      element.description = trim(spoken_text(element));
    } else if (block.kind == BlockKind::caption) {
      element.role = "Caption";
    }
    return element;
  }

  void add_block(const Block& block, Element& parent) {
    if (block.kind == BlockKind::list_item) {
      if (parent.children.empty() || parent.children.back().role != "L")
        parent.children.push_back({"L"});
      keep(list_item(block), parent.children.back());
      if (parent.children.back().children.empty()) parent.children.pop_back();
      return;
    }
    if (block.kind == BlockKind::picture) add_figure(block, parent);
    keep(text_element(block), parent);
    keep(table(block.table), parent);
    for (const Field& field : block.fields) keep(element_of("P", field.words), parent);
    for (const auto* blocks : {&block.children, &block.captions, &block.footnotes})
      add_blocks(*blocks, parent);
  }

  void add_blocks(const std::vector<Block>& blocks, Element& parent) {
    for (const Block& block : blocks) {
      if (!block.is_furniture || is_in_margin_ || !parent.role.empty()) {
        add_block(block, parent);
        continue;
      }
      Element artifact{std::string(Element::kArtifact)};
      is_in_margin_ = true;
      add_block(block, artifact);
      is_in_margin_ = false;
      keep(std::move(artifact), parent);
    }
  }

  PageContents contents_;
  bool is_in_margin_ = false;  // A bar there is told at the end of the page.
};

}  // namespace

BlockRoles::BlockRoles(const PageStore& pages) {
  layout::PageJoiner joiner([&](const Page& page) {
    for (const Block& block : page.blocks) {
      const bool is_heading = block.kind == BlockKind::title || block.kind == BlockKind::heading;
      if (!block.regions.empty() && (is_heading || block.is_furniture))
        roles_.emplace(page.report.number,
                       Role{block.regions[0].box, block.kind, block.level, block.is_furniture});
    }
  });
  for (std::size_t i = 0; i < pages.size(); ++i) joiner.add(pages.at(i).page);
  joiner.finish();
}

void BlockRoles::apply(Page& page) const {
  const auto [first, end] = roles_.equal_range(page.report.number);
  for (Block& block : page.blocks) {
    const auto found = std::find_if(first, end, [&](const auto& entry) {
      return !block.regions.empty() && entry.second.box == block.regions[0].box;
    });
    block.is_furniture = found != end && found->second.is_furniture;
    if (found == end) continue;
    block.kind = found->second.kind;
    block.level = found->second.level;
  }
}

void add_structure(const Page& blocks, PageContents contents, pdf::NewPage& page) {
  std::string text;
  for (const std::optional<NewWord>& word : contents.words) text += word ? word->text + ' ' : "";
  page.language = language_tag_of(text);
  page.script = script_of(text);
  page.elements = StructureBuilder(std::move(contents)).elements_of(blocks);
}

}  // namespace hushpage::pages
