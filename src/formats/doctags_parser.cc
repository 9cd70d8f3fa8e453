#include <algorithm>
#include <functional>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/doctags.h"
#include "formats/doctags_scanner.h"
#include "formats/labels.h"
#include "formats/otsl.h"
#include "image/page_source.h"
#include "text/unicode.h"

namespace hushpage {
namespace doctags {
namespace {

// Puts the edges in order, and gives a flat box the smallest extent.
std::pair<double, double> repair_extent(int a, int b, double size) {
  const int low = std::min({a, b, kGrid - 1});
  const int high = std::max({a, b, low + 1});
  return {static_cast<double>(low) / kGrid * size, static_cast<double>(high) / kGrid * size};
}

bool is_empty(const Block& block) {
  return block.kind != BlockKind::picture && block.kind != BlockKind::table &&
         block.kind != BlockKind::formula && block.kind != BlockKind::checkbox_selected &&
         block.kind != BlockKind::checkbox_unselected && block.text.empty() &&
         block.children.empty() && block.fields.empty() && block.captions.empty() &&
         block.footnotes.empty();
}

void append_unless_empty(std::vector<Block>& blocks, Block block) {
  if (!is_empty(block)) blocks.push_back(std::move(block));
}

// An element ends at its closing tag, or at anything that it cannot hold. What ended it is then
// read by the element around it, so a missing or stray closing tag costs no text.
class Parser {
 public:
  Parser(std::string_view text, const Page& page, bool has_page_breaks)
      : scanner_(text),
        page_(page.report.number),
        width_(page.width),
        height_(page.height),
        has_page_breaks_(has_page_breaks) {}

  int page() const { return page_; }

  void parse(const std::function<void(int page, Block)>& emit) {
    while (!scanner_.at_end()) {
      const int first_page = page_;
      Block block = parse_any();
      if (!is_empty(block)) emit(first_page, std::move(block));
    }
  }

 private:
  // Always makes progress. A stray tag gives an empty block.
  Block parse_any() {
    const auto tag = scanner_.peek();
    if (!tag || !tag->is_known() || tag->number_after("loc_")) {
      Block loose;
      read_region(loose);
      loose.text = scanner_.read_text({});
      return loose;
    }
    if (tag->is_cell()) return parse_content(Tag{"otsl"});
    if (tag->opens("list_item")) return parse_content(Tag{"unordered_list"});
    if (!tag->closes && tag->is_field()) return parse_content(Tag{"key_value_region"});
    if (!tag->closes && tag->is_element()) return parse_element(*tag);
    if (!accept_page_break()) scanner_.skip(*tag);
    return {};
  }

  bool accept_page_break() {
    const auto tag = scanner_.peek();
    if (!tag || !tag->opens("page_break")) return false;
    scanner_.skip(*tag);
    if (has_page_breaks_) check_page_count(++page_);
    return true;
  }

  Block parse_element(const Tag& tag) {
    scanner_.skip(tag);
    return parse_content(tag);
  }

  Block parse_content(const Tag& tag) {
    Block block;
    read_region(block);
    open_.push_back(tag.name);
    const auto next = scanner_.peek();
    if (tag.name == "otsl" || (tag.name == "document_index" && next && next->is_cell())) {
      parse_table(block);
    } else if (tag.name == "picture" || tag.name == "chart") {
      parse_picture(block);
    } else if (tag.is_list()) {
      parse_list(block, tag.name == "ordered_list");
    } else if (tag.name == "inline") {
      parse_inline(block);
    } else if (tag.name == "key_value_region") {
      parse_fields(block);
    } else if (tag.name == "form" || tag.name == "group") {
      block.kind = BlockKind::group;  // Transparent: its content follows as siblings.
    } else {
      parse_text(block, tag);
    }
    open_.pop_back();
    scanner_.accept_closing(tag.name);
    return block;
  }

  // The next element, if `can_hold` takes its tag. Past the nesting limit it becomes a sibling.
  template <typename Predicate>
  std::optional<Block> parse_child(const Predicate& can_hold) {
    const auto tag = scanner_.peek();
    if (!tag || tag->closes || !can_hold(*tag)) return std::nullopt;
    if (open_.size() >= limits::kNesting / 2 && !tag->opens("list_item")) return std::nullopt;
    return parse_element(*tag);
  }

  std::optional<Region> read_region() {
    const auto edges = scanner_.read_box();
    if (!edges) return std::nullopt;
    const auto [left, right] = repair_extent((*edges)[0], (*edges)[2], width_);
    const auto [top, bottom] = repair_extent((*edges)[1], (*edges)[3], height_);
    return Region{page_, {left, top, right, bottom}};
  }

  void read_region(Block& block) {
    if (const auto region = read_region()) block.regions.push_back(*region);
  }

  bool parse_note(Block& owner) {
    auto note =
        parse_child([](const Tag& tag) { return tag.name == "caption" || tag.name == "footnote"; });
    if (!note) return false;
    append_unless_empty(note->kind == BlockKind::caption ? owner.captions : owner.footnotes,
                        std::move(*note));
    return true;
  }

  void parse_text(Block& block, const Tag& tag) {
    block.kind = tag.name == "references" ? BlockKind::reference
                                          : kind_of_label(tag.name).value_or(BlockKind::text);
    if (block.kind == BlockKind::table) block.kind = BlockKind::text;  // An index without cells.
    if (const auto level = tag.number_after("section_header_level_")) {
      block.kind = BlockKind::heading;
      block.level = std::clamp(*level, 1, 6);
    }
    block.is_furniture =
        block.kind == BlockKind::page_header || block.kind == BlockKind::page_footer;
    if (block.kind == BlockKind::code) read_language(block);
    if (block.kind == BlockKind::list_item) parse_nested(block);
    block.text = scanner_.read_text(open_);
    if (block.kind == BlockKind::list_item) parse_nested(block);
    while (block.kind == BlockKind::code && parse_note(block)) continue;
  }

  void read_language(Block& code) {
    const auto tag = scanner_.peek();
    if (tag && !tag->closes && tag->name.size() > 2 && tag->name.starts_with('_') &&
        tag->name.ends_with('_')) {
      code.language = tag->name.substr(1, tag->name.size() - 2);
      if (code.language == "unknown") code.language.clear();
      scanner_.skip(*tag);
    }
  }

  void parse_nested(Block& item) {
    while (auto child =
               parse_child([](const Tag& tag) { return tag.is_list() || tag.name == "inline"; })) {
      append_unless_empty(item.children, std::move(*child));
    }
  }

  void parse_list(Block& list, bool is_numbered) {
    list.kind = BlockKind::list;
    while (true) {
      if (accept_page_break()) continue;
      auto child =
          parse_child([](const Tag& tag) { return tag.is_list() || tag.name == "list_item"; });
      if (!child) return;
      if (is_empty(*child)) continue;
      Block item{BlockKind::list_item};
      if (child->kind == BlockKind::list) {
        item.children.push_back(std::move(*child));
      } else {
        item = std::move(*child);
      }
      // docling wraps a sublist in an item of its own; it belongs to the item before.
      if (item.text.empty() && item.children.front().kind == BlockKind::list &&
          !list.children.empty()) {
        std::ranges::move(item.children, std::back_inserter(list.children.back().children));
        continue;
      }
      item.is_numbered = is_numbered;
      if (is_numbered) item.marker = concat(list.children.size() + 1, ".");
      list.children.push_back(std::move(item));
    }
  }

  void parse_inline(Block& run) {
    run.kind = BlockKind::inline_run;
    while (auto part = parse_child([](const Tag& tag) {
             return tag.name == "text" || tag.name == "code" || tag.name == "formula";
           })) {
      if (part->regions.empty()) part->regions = run.regions;
      // DocTags trims each part, so the spaces between them go back, outside code and formulas.
      if (!run.children.empty() && !is_empty(*part)) {
        if (run.children.back().kind == BlockKind::text) {
          run.children.back().text += ' ';
        } else if (part->kind == BlockKind::text) {
          part->text.insert(0, " ");
        } else {
          run.children.push_back({BlockKind::text, " ", part->regions});
        }
      }
      append_unless_empty(run.children, std::move(*part));
    }
    run.regions.clear();
  }

  void parse_cells(Block& owner) {
    OtslBuilder builder;
    while (true) {
      if (parse_note(owner)) continue;
      const auto tag = scanner_.peek();
      if (!tag || !tag->is_cell()) break;
      scanner_.skip(*tag);
      scanner_.read_box();
      const auto next = scanner_.peek();
      const bool note_follows =
          tag->name == "nl" && next && (next->opens("caption") || next->opens("footnote"));
      builder.add(tag->name, note_follows ? "" : scanner_.read_text(open_));
    }
    if (Table table = builder.finish(); table.rows > 0) owner.table = std::move(table);
  }

  void parse_table(Block& table) {
    table.kind = BlockKind::table;
    parse_cells(table);
  }

  void parse_picture(Block& block) {
    block.kind = BlockKind::picture;
    if (const auto tag = scanner_.peek(); tag && !tag->closes && !tag->is_known()) {
      block.picture.classification = picture_class(tag->name);
      scanner_.skip(*tag);
    }
    parse_cells(block);
    while (auto part = parse_child([&](const Tag& tag) {
             // A table with a box of its own follows a picture that was never closed.
             return (tag.name == "smiles" && block.picture.smiles.empty()) ||
                    (tag.name == "otsl" && block.table.rows == 0 && !is_followed_by_box(tag));
           })) {
      if (part->kind == BlockKind::table) {
        block.table = std::move(part->table);
        std::ranges::move(part->captions, std::back_inserter(block.captions));
        std::ranges::move(part->footnotes, std::back_inserter(block.footnotes));
      } else {
        block.picture.smiles = std::move(part->text);
      }
      while (parse_note(block)) continue;
    }
  }

  bool is_followed_by_box(const Tag& tag) const {
    Scanner ahead = scanner_;
    ahead.skip(tag);
    return ahead.read_box().has_value();
  }

  // The chart instruction answers with the names of its training set.
  static std::string_view picture_class(std::string_view name) {
    if (name == "line" || name == "dot_line") return "line_chart";
    if (name == "vbar_categorical" || name == "hbar_categorical") return "bar_chart";
    return name;
  }

  void parse_fields(Block& block) {
    block.kind = BlockKind::key_values;
    std::set<int> ids;
    for (auto tag = scanner_.peek(); tag && !tag->closes && tag->is_field();
         tag = scanner_.peek()) {
      scanner_.skip(*tag);
      const auto key = tag->number_after("key_");
      Field field{key ? *key : *tag->number_after("value_"), key.has_value(), "", read_region()};
      open_.push_back(tag->name);
      field.text = scanner_.read_text(open_);
      open_.pop_back();
      for (auto link = scanner_.peek(); link && link->number_after("link_");
           link = scanner_.peek()) {
        field.links.push_back(*link->number_after("link_"));
        scanner_.skip(*link);
      }
      scanner_.accept_closing(tag->name);
      // A repeated id gives way to one that no tag can hold.
      if (field.id < 0 || !ids.insert(field.id).second)
        field.id = -1 - static_cast<int>(block.fields.size());
      block.fields.push_back(std::move(field));
    }
    for (Field& field : block.fields)
      std::erase_if(field.links, [&](int id) { return !ids.contains(id); });
    int unused = 0;
    for (Field& field : block.fields) {
      if (field.id >= 0) continue;
      while (ids.contains(unused)) ++unused;
      field.id = unused++;
    }
  }

  Scanner scanner_;
  std::vector<std::string_view> open_;
  int page_;
  double width_, height_;
  bool has_page_breaks_;
};

// Output saved from a chat pipeline may still begin with the speaker's role.
std::string_view without_preamble(std::string_view file) {
  constexpr std::string_view kRole = "Assistant:";
  file = without_byte_order_mark(file);
  return file.substr(file.starts_with(kRole) ? kRole.size() : 0);
}

}  // namespace
}  // namespace doctags

void parse_doctags_page(std::string_view doctags, Page& page) {
  doctags::Parser(doctags, page, false).parse([&](int, Block block) {
    page.blocks.push_back(std::move(block));
  });
}

Document parse_doctags(std::string_view doctags) {
  Document document;
  const auto page_at = [&](std::size_t number) -> Page& {
    while (document.pages.size() < number) {
      const auto next = static_cast<int>(document.pages.size() + 1);
      document.pages.push_back({{next}, doctags::kGrid, doctags::kGrid});
    }
    return document.pages[number - 1];
  };
  const std::string text =
      replace_all(valid_utf8(doctags::without_preamble(doctags)), "\r\n", "\n");
  doctags::Parser parser(text, page_at(1), true);
  parser.parse(
      [&](int number, Block block) { page_at(number).blocks.push_back(std::move(block)); });
  page_at(parser.page());
  return document;
}

bool is_doctags(std::string_view content) {
  doctags::Scanner scanner(doctags::without_preamble(content));
  const auto tag = scanner.peek();
  if (!tag || tag->closes) return false;
  scanner.skip(*tag);
  // The table, chart, formula and code instructions answer without <doctag>.
  return tag->name == "doctag" || tag->name == "otsl" || (tag->is_element() && scanner.read_box());
}

}  // namespace hushpage
