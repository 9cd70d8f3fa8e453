#include "sources/pages/page_json.h"

#include <functional>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "formats/labels.h"

namespace hushpage::pages {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kRoles[] = {"data", "column_header", "row_header", "section"};

double rounded(double length) { return std::round(length * 100) / 100; }

double read_length(const Setting& value) {
  constexpr double kLongest = 1e10;
  if (std::abs(value.number()) > kLongest) value.reject("is too large");
  return value.number();
}

void write_text(const std::string& text, const std::vector<WordSpan>& spans, Json& json) {
  if (!text.empty()) json["text"] = text;
  for (const WordSpan& span : spans)
    json["spans"].push_back({span.place.begin, span.place.end, span.word});
}

Json write_blocks(const std::vector<Block>& blocks);

Json write_block(const Block& block) {
  Json json = {{"kind", label_of(block.kind)}};
  const auto note = [&](const char* key, const auto& value, const auto& usual) {
    if (value != usual) json[key] = value;
  };
  if (!block.regions.empty()) json["box"] = json_of(block.regions[0].box);
  write_text(block.text, block.words, json);
  note("furniture", block.is_furniture, false);
  note("right_to_left", block.is_right_to_left, false);
  note("numbered", block.is_numbered, false);
  note("bold", block.style.bold, false);
  note("italic", block.style.italic, false);
  note("level", block.level, 1);
  note("type_size", rounded(block.type_size), 0.0);
  note("marker", block.marker, "");
  if (!block.language.empty()) json["language"] = docling_language(block.language);
  note("rows", block.table.rows, 0U);
  note("columns", block.table.columns, 0U);
  for (const Cell& cell : block.table.cells) {
    Json& entry = json["cells"].emplace_back(
        Json{{"place", {cell.row, cell.column, cell.row_span, cell.column_span}},
             {"role", kRoles[static_cast<int>(cell.role)]}});
    write_text(cell.text, cell.words, entry);
  }
  for (const Field& field : block.fields) {
    write_text(field.text, field.words,
               json["fields"].emplace_back(
                   Json{{"id", field.id}, {"key", field.is_key}, {"links", field.links}}));
  }
  note("captions", write_blocks(block.captions), Json::array());
  note("footnotes", write_blocks(block.footnotes), Json::array());
  note("children", write_blocks(block.children), Json::array());
  return json;
}

Json write_blocks(const std::vector<Block>& blocks) {
  Json list = Json::array();
  for (const Block& block : blocks) list.push_back(write_block(block));
  return list;
}

template <typename Read>
auto read_numbers(const Setting& list, std::size_t count, const char* kind, const Read& read) {
  std::vector<std::invoke_result_t<Read, const Setting&>> numbers;
  for (const Setting& item : list.items()) numbers.push_back(std::invoke(read, item));
  if (numbers.size() != count) list.reject(concat("must hold ", count, ' ', kind));
  return numbers;
}

std::vector<std::size_t> read_counts(const Setting& list, std::size_t count) {
  return read_numbers(list, count, "whole numbers", &Setting::count);
}

int read_small(const Setting& value) {
  constexpr std::size_t kLargest = 1'000'000;
  if (value.count() > kLargest) value.reject("is too large");
  return static_cast<int>(value.count());
}

PlacedWord read_word(const Setting& json) {
  const std::vector<Setting> parts = json.items();
  if (parts.size() != 9) json.reject("must hold a text, seven numbers and a source");
  const auto length = [&](std::size_t i) { return read_length(parts[i]); };
  PlacedWord word{parts[0].text(), {length(1), length(2)},
                  length(3),       length(4),
                  length(5),       length(6),
                  length(7),       parts[8].one_of({"page", "model"}) == 1};
  if (word.text.empty() || word.width < 0 || word.height < 0 || word.size < 0)
    json.reject("must have a text and a size");
  return word;
}

class BlockReader {
 public:
  explicit BlockReader(const PageRecord& record) : record_(record) {}

  std::vector<Block> read_all(const Setting& list) const {
    std::vector<Block> blocks;
    for (const Setting& item : list.items()) blocks.push_back(read(item));
    return blocks;
  }

 private:
  void read_text(const Setting& json, std::string& text, std::vector<WordSpan>& spans) const {
    if (json["text"]) text = json["text"].text();
    const auto is_boundary = [&](std::size_t at) {
      return at <= text.size() && !is_continuation_byte(text[at]);
    };
    for (const Setting& item : json["spans"].items()) {
      const std::vector<std::size_t> n = read_counts(item, 3);
      if (n[0] < (spans.empty() ? 0 : spans.back().place.end) || n[1] < n[0] ||
          !is_boundary(n[0]) || !is_boundary(n[1]) || n[2] >= record_.words.size())
        item.reject("does not fit its text and the page's words");
      spans.push_back({{n[0], n[1]}, n[2]});
    }
  }

  Table read_table(const Setting& json) const {
    Table table{static_cast<std::size_t>(read_small(json["rows"])),
                static_cast<std::size_t>(read_small(json["columns"]))};
    check_table_size(table.rows, table.columns);
    for (const Setting& item : json["cells"].items()) {
      const std::vector<std::size_t> n = read_counts(item["place"], 4);
      if (n[0] >= table.rows || n[1] >= table.columns || n[2] == 0 || n[3] == 0 ||
          n[2] > table.rows - n[0] || n[3] > table.columns - n[1])
        item.reject("lies outside its table");
      const std::size_t role = item["role"].one_of({kRoles[0], kRoles[1], kRoles[2], kRoles[3]});
      Cell& cell =
          table.cells.emplace_back(Cell{"", n[0], n[1], n[2], n[3], static_cast<CellRole>(role)});
      read_text(item, cell.text, cell.words);
    }
    return table;
  }

  Block read(const Setting& json) const {
    const std::optional<BlockKind> kind = kind_of_label(json["kind"].text());
    if (!kind) json["kind"].reject("is not a kind of block");
    const auto flag = [&](const char* key) { return json[key] && json[key].flag(); };
    Block block{.kind = *kind,
                .is_furniture = flag("furniture"),
                .style = {flag("bold"), flag("italic")},
                .is_numbered = flag("numbered"),
                .captions = read_all(json["captions"]),
                .footnotes = read_all(json["footnotes"]),
                .children = read_all(json["children"]),
                .is_right_to_left = flag("right_to_left")};
    if (json["box"]) block.regions = {{record_.page.report.number, read_box(json["box"])}};
    read_text(json, block.text, block.words);
    if (json["level"]) block.level = std::clamp(read_small(json["level"]), 1, 100);
    if (json["type_size"]) block.type_size = read_length(json["type_size"]);
    if (json["marker"]) block.marker = json["marker"].text();
    if (json["language"]) block.language = docling_language(json["language"].text());
    if (json["rows"] && json["columns"]) block.table = read_table(json);
    for (const Setting& item : json["fields"].items()) {
      Field& field = block.fields.emplace_back(Field{read_small(item["id"]), item["key"].flag()});
      for (const Setting& link : item["links"].items()) field.links.push_back(read_small(link));
      read_text(item, field.text, field.words);
    }
    return block;
  }

  const PageRecord& record_;
};

}  // namespace

Json json_of(const Box& box) {
  return {rounded(box.left), rounded(box.top), rounded(box.right), rounded(box.bottom)};
}

Json json_of(const Quad& quad) {
  Json list;
  for (const Point& corner : quad) {
    list.push_back(rounded(corner.x));
    list.push_back(rounded(corner.y));
  }
  return list;
}

std::vector<double> read_lengths(const Setting& list, std::size_t count) {
  return read_numbers(list, count, "numbers", read_length);
}

Box read_box(const Setting& list) {
  const std::vector<double> sides = read_lengths(list, 4);
  return {sides[0], sides[1], sides[2], sides[3]};
}

std::string write_record(const PageRecord& record) {
  const Page& page = record.page;
  Json words = Json::array();
  for (const PlacedWord& word : record.words) {
    words.push_back({word.text, rounded(word.corner.x), rounded(word.corner.y), rounded(word.width),
                     rounded(word.height), rounded(word.angle), rounded(word.size),
                     rounded(word.rise), word.is_from_model ? "model" : "page"});
  }
  return Json{{"page", page.report.number},     {"width", page.width},
              {"height", page.height},          {"status", name_of(page.report.status)},
              {"problem", page.report.problem}, {"hidden_text", record.has_hidden_text},
              {"words", std::move(words)},      {"blocks", write_blocks(page.blocks)}}
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

PageRecord read_record(const Setting& json) {
  json.allow_only(
      {"page", "width", "height", "status", "problem", "hidden_text", "words", "blocks"});
  const std::optional<PageStatus> status = status_of_name(json["status"].text());
  if (!status) json["status"].reject("is not a page's status");
  PageRecord record{{{read_small(json["page"]), *status, json["problem"].text()},
                     read_length(json["width"]),
                     read_length(json["height"])},
                    {},
                    json["hidden_text"].flag()};
  for (const Setting& word : json["words"].items()) record.words.push_back(read_word(word));
  record.page.blocks = BlockReader(record).read_all(json["blocks"]);
  return record;
}

void PageStore::add(const PageRecord& record) {
  const std::size_t begin = file_->size();
  file_->append(write_record(record));
  places_.push_back({begin, file_->size()});
}

}  // namespace hushpage::pages
