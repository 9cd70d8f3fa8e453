#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "formats/docling_json.h"
#include "formats/labels.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

using Json = nlohmann::ordered_json;

// From 1.11 on, the parts of an inline run carry their own spaces, as ours do. 1.10 has the label
// of handwriting and all the languages of code, and 1.8 a picture's "meta".
const char* schema_version_for(const Document& document) {
  bool has_runs = false, has_newer_labels = false;
  for (const Page& page : document.pages) {
    for_each_block(page.blocks, [&](const Block& block) {
      has_runs = has_runs || block.kind == BlockKind::inline_run;
      has_newer_labels =
          has_newer_labels || block.kind == BlockKind::handwritten_text || !block.language.empty();
    });
  }
  return has_runs ? "1.11.0" : has_newer_labels ? "1.10.0" : "1.8.0";
}

Json link_to_item(const std::string& target) { return {{"$ref", target}}; }

Json provenance(const Region& region, std::size_t characters) {
  const Box& box = region.box;
  return {{"page_no", region.page},
          {"bbox",
           {{"l", box.left},
            {"t", box.top},
            {"r", box.right},
            {"b", box.bottom},
            {"coord_origin", "TOPLEFT"}}},
          {"charspan", {0, characters}}};
}

Json cell_json(const Cell& cell) {
  return {{"row_span", cell.row_span},
          {"col_span", cell.column_span},
          {"start_row_offset_idx", cell.row},
          {"end_row_offset_idx", cell.row + cell.row_span},
          {"start_col_offset_idx", cell.column},
          {"end_col_offset_idx", cell.column + cell.column_span},
          {"text", cell.text},
          {"column_header", cell.role == CellRole::column_header},
          {"row_header", cell.role == CellRole::row_header},
          {"row_section", cell.role == CellRole::section}};
}

// docling-core derives "grid" and ignores it on loading, but other programs read it.
Json table_json(const Table& table) {
  Json cells = Json::array();
  for (const Cell& cell : table.cells) cells.push_back(cell_json(cell));
  const Grid grid(table);
  Json rows = Json::array();
  for (std::size_t row = 0; row < table.rows; ++row) {
    Json& slots = rows.emplace_back(Json::array());
    for (std::size_t column = 0; column < table.columns; ++column)
      slots.push_back(cell_json(grid.at(row, column)));
  }
  return {{"table_cells", std::move(cells)},
          {"num_rows", table.rows},
          {"num_cols", table.columns},
          {"grid", std::move(rows)}};
}

Json graph_json(const std::vector<Field>& fields) {
  Json cells = Json::array();
  Json links = Json::array();
  for (const Field& field : fields) {
    Json& cell = cells.emplace_back(Json{{"label", field.is_key ? "key" : "value"},
                                         {"cell_id", field.id},
                                         {"text", field.text},
                                         {"orig", field.text}});
    if (field.region) cell["prov"] = provenance(*field.region, 0);
    for (const int target : field.links) {
      links.push_back(
          {{"label", "to_value"}, {"source_cell_id", field.id}, {"target_cell_id", target}});
    }
  }
  return {{"cells", std::move(cells)}, {"links", std::move(links)}};
}

void add_picture(const Block& block, Json& item) {
  const Picture& picture = block.picture;
  if (!block.text.empty()) item["meta"]["description"]["text"] = block.text;
  if (!picture.classification.empty()) {
    item["meta"]["classification"]["predictions"][0]["class_name"] = picture.classification;
  }
  if (!picture.smiles.empty()) item["meta"]["molecule"]["smi"] = picture.smiles;
  if (block.table.rows > 0) item["meta"]["tabular_chart"]["chart_data"] = table_json(block.table);
  if (!picture.uri.empty()) {
    const bool is_jpeg =
        picture.uri.starts_with("data:image/jpeg") || picture.uri.ends_with(".jpg");
    item["image"] = {{"mimetype", is_jpeg ? "image/jpeg" : "image/png"},
                     {"dpi", 72},
                     {"size", {{"width", picture.width}, {"height", picture.height}}},
                     {"uri", picture.uri}};
  }
}

void add_text_members(const Block& block, Json& item) {
  item["orig"] = block.text + block.undecoded;
  item["text"] = block.text;
  Style marks = block.style;
  marks.link.clear();
  if (marks != Style()) {
    item["formatting"] = {{"bold", marks.bold},
                          {"italic", marks.italic},
                          {"underline", marks.underline},
                          {"strikethrough", marks.strikethrough},
                          {"script", marks.subscript     ? "sub"
                                     : marks.superscript ? "super"
                                                         : "baseline"}};
  }
  if (!block.style.link.empty()) item["hyperlink"] = block.style.link;
  if (block.kind == BlockKind::heading) item["level"] = block.level;
  if (block.kind == BlockKind::code) item["code_language"] = docling_language(block.language);
  if (block.kind == BlockKind::list_item) {
    item["enumerated"] = block.is_numbered;
    item["marker"] = block.marker;
  }
}

std::string collection_of(BlockKind kind) {
  switch (kind) {
    case BlockKind::list:
    case BlockKind::inline_run:
    case BlockKind::group: return "groups";
    case BlockKind::table: return "tables";
    case BlockKind::picture: return "pictures";
    case BlockKind::key_values: return "key_value_items";
    default: return "texts";
  }
}

// Files each block in its collection, and returns the references to them.
Json add_blocks(const std::vector<Block>& blocks, const std::string& parent, Json& root) {
  Json references = Json::array();
  for (const Block& block : blocks) {
    const std::string collection = collection_of(block.kind);
    const std::size_t index = root[collection].size();
    const std::string self = concat("#/", collection, "/", index);
    root[collection].push_back(nullptr);
    references.push_back(link_to_item(self));

    Json item = {{"self_ref", self},
                 {"parent", link_to_item(parent)},
                 {"children", Json::array()},
                 {"content_layer", block.is_furniture ? "furniture" : "body"},
                 {"label", label_of(block.kind)}};
    const auto adopt = [&](const std::vector<Block>& held) {
      Json adopted = add_blocks(held, self, root);
      item["children"].insert(item["children"].end(), adopted.begin(), adopted.end());
      return adopted;
    };
    if (collection == "groups") {
      item["name"] = block.kind == BlockKind::list ? "list" : "group";
    } else {
      item["prov"] = Json::array();
      for (const Region& region : block.regions) {
        item["prov"].push_back(
            provenance(region, collection == "texts" ? count_code_points(block.text) : 0));
      }
    }
    if (collection == "texts") add_text_members(block, item);
    if (block.kind == BlockKind::table) item["data"] = table_json(block.table);
    if (block.kind == BlockKind::picture) add_picture(block, item);
    if (block.kind == BlockKind::key_values) item["graph"] = graph_json(block.fields);
    if (block.kind == BlockKind::code || (collection != "texts" && collection != "groups")) {
      item["captions"] = adopt(block.captions);
      item["references"] = Json::array();
      item["footnotes"] = adopt(block.footnotes);
    }
    adopt(block.children);
    root[collection][index] = std::move(item);
  }
  return references;
}

Json root_group(const char* name) {
  return {{"self_ref", concat("#/", name)},
          {"children", Json::array()},
          {"content_layer", name},
          {"name", "_root_"},
          {"label", "unspecified"}};
}

}  // namespace

std::map<const Block*, std::string> docling_references(const Document& document) {
  std::map<const Block*, std::string> references;
  std::map<std::string, std::size_t> counts;
  for (const Page& page : document.pages) {
    for_each_block(page.blocks, [&](const Block& block) {
      const std::string collection = collection_of(block.kind);
      references[&block] = concat("#/", collection, "/", counts[collection]++);
    });
  }
  return references;
}

std::string write_docling_json(const Document& document) {
  Json root = {{"schema_name", "DoclingDocument"},
               {"version", schema_version_for(document)},
               {"name", document.name},
               {"furniture", root_group("furniture")},
               {"body", root_group("body")}};
  for (const char* collection :
       {"groups", "texts", "pictures", "tables", "key_value_items", "form_items"}) {
    root[collection] = Json::array();
  }
  root["pages"] = Json::object();
  for (const Page& page : document.pages) {
    for (Json& child : add_blocks(page.blocks, "#/body", root))
      root["body"]["children"].push_back(std::move(child));
    if (page.report.number == 0) continue;
    Json& entry = root["pages"][std::to_string(page.report.number)];
    entry = {{"size", {{"width", page.width}, {"height", page.height}}},
             {"page_no", page.report.number}};
    if (page.report.status != PageStatus::complete)
      entry[kPageStatusKey] = name_of(page.report.status);
  }
  return root.dump(2) + "\n";
}

}  // namespace hushpage
