#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "formats/docling_json.h"
#include "formats/labels.h"
#include "formats/prose.h"
#include "formats/writers.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using ParsedJson = nlohmann::json;

// Absent and null are the same to docling, and iterate as empty.
const ParsedJson& member(const ParsedJson& object, const char* key) {
  static const ParsedJson absent;
  return object.contains(key) ? object.at(key) : absent;
}

template <typename Value>
Value value_or(const ParsedJson& object, const char* key, Value fallback) {
  const ParsedJson& value = member(object, key);
  return value.is_null() ? std::move(fallback) : value.get<Value>();
}

std::string string_at(const ParsedJson& object, const char* key) {
  return value_or<std::string>(object, key, "");
}

int integer_of(const ParsedJson& object, const char* key, int lowest, int highest) {
  return static_cast<int>(
      std::clamp<double>(value_or<double>(object, key, lowest), lowest, highest));
}

constexpr int kLargestNumber = 1 << 30;

// Only what cannot reach outside the document's own folder or run anything.
bool is_local_picture(std::string_view uri) {
  return uri.starts_with("data:image/png;base64,") || uri.starts_with("data:image/jpeg;base64,") ||
         (uri.find_first_of(":\\") == std::string_view::npos && !trim(uri).starts_with('/'));
}

class JsonParser {
 public:
  explicit JsonParser(const ParsedJson& root) : root_(root) {
    const std::string version = string_at(root, "version");
    if (string_at(root, "schema_name") != "DoclingDocument") {
      fail(ErrorCode::input, "it is JSON, but not a DoclingDocument");
    }
    if (!version.starts_with("1.")) fail(ErrorCode::input, "its schema version is not 1.x");
    runs_need_spaces_ = std::strtol(version.c_str() + 2, nullptr, 10) < 11;
  }

  Document parse() {
    read_pages();
    // A caption may be a child of the body that comes before its owner.
    for (const char* collection :
         {"texts", "tables", "pictures", "key_value_items", "form_items"}) {
      for (const ParsedJson& item : member(root_, collection)) {
        for (const char* role : {"captions", "footnotes"}) {
          for (const ParsedJson& note : member(item, role)) notes_.insert(target_of(note));
        }
      }
    }
    if (pages_.empty()) pages_[0];
    auto page = pages_.begin();
    for (const char* layer : {"body", "furniture"}) {
      for (Block& block : read_children(member(root_, layer), 0)) {
        if (const int start = first_page(block); start > page->first && pages_.contains(start)) {
          page = pages_.find(start);
        }
        page->second.blocks.push_back(std::move(block));
      }
    }
    Document document{string_at(root_, "name")};
    for (auto& [number, entry] : pages_) document.pages.push_back(std::move(entry));
    return document;
  }

 private:
  static std::string target_of(const ParsedJson& reference) {
    return reference.at(reference.contains("cref") ? "cref" : "$ref").get<std::string>();
  }

  static int first_page(const Block& block) {
    if (!block.regions.empty()) return block.regions.front().page;
    return block.children.empty() ? 0 : first_page(block.children.front());
  }

  void read_pages() {
    for (const ParsedJson& entry : member(root_, "pages")) {
      const int number = integer_of(entry, "page_no", 0, kLargestNumber);
      Page& page = pages_[number];
      page.report = {
          number, status_of_name(string_at(entry, kPageStatusKey)).value_or(PageStatus::complete)};
      if (page.report.status != PageStatus::complete)
        page.report.problem = "it was incomplete when first converted";
      page.width = value_or(member(entry, "size"), "width", 0.0);
      page.height = value_or(member(entry, "size"), "height", 0.0);
    }
  }

  // Each item is read once, so a cycle or a shared subtree cannot multiply the work.
  void read_into(std::vector<Block>& blocks, const ParsedJson& reference, std::size_t depth) {
    const std::string target = target_of(reference);
    if (!visited_.insert(target).second) return;
    if (depth > limits::kNesting)
      fail(ErrorCode::input, "its items nest deeper than the limit of ", limits::kNesting);
    if (!target.starts_with('#')) fail(ErrorCode::input, "it refers to an item outside the file");
    const ParsedJson& item = root_.at(ParsedJson::json_pointer(target.substr(1)));
    try {
      blocks.push_back(read_item(item, depth));
    } catch (const ParsedJson::exception&) {
      fail(ErrorCode::input, "a value of ", target, " is missing or of the wrong type");
    }
  }

  std::vector<Block> read_children(const ParsedJson& item, std::size_t depth) {
    std::vector<Block> blocks;
    for (const ParsedJson& child : member(item, "children")) {
      if (!notes_.contains(target_of(child))) read_into(blocks, child, depth + 1);
    }
    return blocks;
  }

  // Markdown leaves furniture out, so an unknown layer must not pass for it.
  static bool is_furniture(const ParsedJson& item) {
    const auto layer = value_or<std::string>(item, "content_layer", "body");
    if (!std::set<std::string>{"body", "furniture", "background", "invisible", "notes"}.contains(
            layer)) {
      fail(ErrorCode::input, "an item has an unknown content_layer");
    }
    return layer != "body";
  }

  static BlockKind kind_of(const ParsedJson& item) {
    if (item.contains("graph")) return BlockKind::key_values;
    if (item.contains("data")) return BlockKind::table;
    return kind_of_label(string_at(item, "label"))
        .value_or(item.contains("text") ? BlockKind::text : BlockKind::group);
  }

  Block read_item(const ParsedJson& item, std::size_t depth) {
    Block block{kind_of(item), string_at(item, "text")};
    block.is_furniture = is_furniture(item);
    for (const ParsedJson& entry : member(item, "prov"))
      block.regions.push_back(read_region(entry));
    const ParsedJson& marks = member(item, "formatting");
    block.style = {value_or(marks, "bold", false),      value_or(marks, "italic", false),
                   value_or(marks, "underline", false), value_or(marks, "strikethrough", false),
                   string_at(marks, "script") == "sub", string_at(marks, "script") == "super",
                   string_at(item, "hyperlink")};
    block.level = integer_of(item, "level", 1, 100);
    block.is_numbered = value_or(item, "enumerated", false);
    block.marker = string_at(item, "marker");
    if (string_at(item, "code_language") != "unknown")
      block.language = string_at(item, "code_language");
    if (block.kind == BlockKind::formula && block.text.empty())
      block.undecoded = string_at(item, "orig");
    if (block.kind == BlockKind::table) block.table = read_table(member(item, "data"), depth);
    if (block.kind == BlockKind::picture) read_picture(item, block, depth);
    if (block.kind == BlockKind::key_values) block.fields = read_fields(member(item, "graph"));
    for (const ParsedJson& caption : member(item, "captions"))
      read_into(block.captions, caption, depth + 1);
    for (const ParsedJson& note : member(item, "footnotes"))
      read_into(block.footnotes, note, depth + 1);
    block.children = read_children(item, depth);
    if (block.kind == BlockKind::inline_run && runs_need_spaces_) separate(block.children);
    return block;
  }

  static void separate(std::vector<Block>& parts) {
    std::vector<Block> spaced;
    for (Block& part : parts) {
      if (!spaced.empty()) spaced.push_back({BlockKind::text, " "});
      spaced.push_back(std::move(part));
    }
    parts = std::move(spaced);
  }

  Region read_region(const ParsedJson& entry) const {
    const ParsedJson& box = entry.at("bbox");
    Region region{integer_of(entry, "page_no", 0, kLargestNumber),
                  {box.at("l"), box.at("t"), box.at("r"), box.at("b")}};
    const auto page = pages_.find(region.page);
    if (string_at(box, "coord_origin") == "BOTTOMLEFT" && page != pages_.end()) {
      region.box.top = page->second.height - region.box.top;
      region.box.bottom = page->second.height - region.box.bottom;
    }
    return region;
  }

  Table read_table(const ParsedJson& data, std::size_t depth) {
    Table table;
    table.rows = integer_of(data, "num_rows", 0, kLargestNumber);
    table.columns = integer_of(data, "num_cols", 0, kLargestNumber);
    std::size_t covered = 0;
    for (const ParsedJson& entry : member(data, "table_cells")) {
      const int row = integer_of(entry, "start_row_offset_idx", 0, kLargestNumber);
      const int column = integer_of(entry, "start_col_offset_idx", 0, kLargestNumber);
      Cell& cell = table.cells.emplace_back(Cell{string_at(entry, "text")});
      cell.row = row;
      cell.column = column;
      cell.row_span = integer_of(entry, "end_row_offset_idx", row + 1, kLargestNumber + 1) - row;
      cell.column_span =
          integer_of(entry, "end_col_offset_idx", column + 1, kLargestNumber + 1) - column;
      if (value_or(entry, "row_section", false)) cell.role = CellRole::section;
      if (value_or(entry, "row_header", false)) cell.role = CellRole::row_header;
      if (value_or(entry, "column_header", false)) cell.role = CellRole::column_header;
      if (entry.contains("ref")) {  // A rich cell: its blocks become its text.
        Document content{"", {Page{}}};
        read_into(content.pages[0].blocks, entry.at("ref"), depth + 1);
        if (const std::string text = write_text(content); !text.empty()) cell.text = trim(text);
      }
      table.rows = std::max(table.rows, cell.row + cell.row_span);
      table.columns = std::max(table.columns, cell.column + cell.column_span);
      check_table_size(table.rows, table.columns);
      check_table_size(covered += cell.row_span * cell.column_span, 1);
    }
    check_table_size(table.rows, table.columns);
    return table;
  }

  void read_picture(const ParsedJson& item, Block& block, std::size_t depth) {
    Picture& picture = block.picture;
    const ParsedJson& image = member(item, "image");
    if (is_local_picture(string_at(image, "uri"))) picture.uri = string_at(image, "uri");
    picture.width = integer_of(member(image, "size"), "width", 0, kLargestNumber);
    picture.height = integer_of(member(image, "size"), "height", 0, kLargestNumber);

    const auto read_facts = [&](const ParsedJson& facts) {
      for (const char* key : {"predictions", "predicted_classes"}) {
        const ParsedJson& classes = member(facts, key);
        const auto surest = std::max_element(
            classes.begin(), classes.end(), [](const ParsedJson& a, const ParsedJson& b) {
              return value_or(a, "confidence", 0.0) < value_or(b, "confidence", 0.0);
            });
        if (surest != classes.end()) picture.classification = string_at(*surest, "class_name");
      }
      if (facts.contains("text")) block.text = string_at(facts, "text");
      if (facts.contains("smi")) picture.smiles = string_at(facts, "smi");
      if (facts.contains("chart_data")) block.table = read_table(facts.at("chart_data"), depth);
    };
    // Older files hold the same facts as annotations.
    for (const char* key : {"annotations", "meta"}) {
      for (const ParsedJson& facts : member(item, key)) read_facts(facts);
    }
  }

  std::vector<Field> read_fields(const ParsedJson& graph) const {
    std::vector<Field> fields;
    std::map<int, std::size_t> index_of;
    for (const ParsedJson& cell : member(graph, "cells")) {
      Field& field =
          fields.emplace_back(Field{integer_of(cell, "cell_id", 0, kLargestNumber),
                                    string_at(cell, "label") == "key", string_at(cell, "text")});
      if (!member(cell, "prov").is_null()) field.region = read_region(cell.at("prov"));
      index_of[field.id] = fields.size() - 1;
    }
    for (const ParsedJson& link : member(graph, "links")) {
      const auto source = index_of.find(integer_of(link, "source_cell_id", 0, kLargestNumber));
      const int target = integer_of(link, "target_cell_id", 0, kLargestNumber);
      if (source != index_of.end() && index_of.contains(target) &&
          string_at(link, "label") == "to_value") {
        fields[source->second].links.push_back(target);
      }
    }
    return fields;
  }

  const ParsedJson& root_;
  bool runs_need_spaces_ = false;
  std::map<int, Page> pages_;
  std::set<std::string> notes_, visited_;
};

}  // namespace

bool is_json_object(std::string_view content) {
  const std::string_view text = trim(without_byte_order_mark(content));
  return text.starts_with('{') && !text.starts_with("{\\rtf");
}

// The library's own messages quote the file, so only their position or number is passed on.
Document parse_docling_json(std::string_view json) {
  try {
    return JsonParser(ParsedJson::parse(json)).parse();
  } catch (const ParsedJson::parse_error& error) {
    fail(ErrorCode::input, "it is not valid JSON, at byte ", error.byte);
  } catch (const ParsedJson::exception& error) {
    fail(ErrorCode::input,
         "it is not a valid DoclingDocument: a value is missing or of the wrong type (", error.id,
         ")");
  }
}

}  // namespace hushpage
