#include <re2/re2.h>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "sources/compound/format.h"
#include "sources/office/drawings.h"
#include "sources/office/excel/excel.h"
#include "sources/office/excel/formulas.h"
#include "sources/office/excel/new_rows.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

constexpr std::string_view kAllowedInSheet =
    " sheetPr dimension sheetViews sheetFormatPr cols sheetData autoFilter mergeCells"
    " conditionalFormatting dataValidations printOptions pageMargins pageSetup headerFooter "
    "rowBreaks"
    " colBreaks ignoredErrors drawing legacyDrawingHF picture tableParts extLst ";

// Excel allows 31 characters, and none of these.
std::string sheet_name_of(std::string edited, std::set<std::string>& taken) {
  constexpr std::size_t kLongest = 26;
  std::erase_if(edited, [](char byte) {
    return std::string_view("[]:*?/\\'").find(byte) != std::string_view::npos;
  });
  const std::string stem = to_utf8(to_utf32(trim(edited)).substr(0, kLongest));
  std::string name = stem;
  for (std::size_t number = taken.size(); name.empty() || !taken.insert(lower_case(name)).second;)
    name = concat(stem, '(', ++number, ')');
  return name;
}

bool is_built_in_style(const Element& style) {
  static const RE2 kName(
      R"(Normal|Comma|Currency|Percent|Hyperlink|(?:Table|Pivot)Style(?:Light|Medium|Dark)\d+)");
  return RE2::FullMatch(style["name"], kName);
}

class Excel final : public Application {
 public:
  Excel(const Package& package, sources::Editor& editor)
      : package_(package), editor_(editor), workbook_(package) {}

  std::string_view folder() const override { return "xl"; }

  void read(OpenPart& part) override {
    if (part.type == "worksheet" || part.type == "chartsheet") {
      read_sheet(part);
    } else {
      part.root = package_.xml(part.old_name);
    }
    if (part.type == "officeDocument") clean_workbook(part.root);
    if (part.type == "table") clean_table(part.root);
    if (part.type == "chart") drop_caches(part.root);
    if (part.type == "comments") clean_comments(part.root);
    for_each_element(part.root, [&](Element& element) {
      if (element.is(" filterColumn sortState pivotSelection rPh phoneticPr x14:slicerList "
                     "x14:protectedRanges x14:slicerStyles x:FmlaLink x:FmlaRange x:FmlaMacro "
                     "x:ListItem "))
        element.remove();
      if (element.name == "author") element.text = "Author";
      element.erase(" codeName filterMode ");
    });
    part.root.sweep();
  }

  void edit_names(OpenPart& part) override {
    if (part.type == "officeDocument") return edit_workbook(part);
    if (part.type == "table") name_columns(part.root);
    sources::Texts texts(editor_);
    freeze_chart_references(
        part.root, [&](const std::string& formula) { return formulas_.refers_to_lost(formula); });
    for_each_element(part.root, [&](Element& element) {
      if (element.is(" dataValidation cfRule x14:dataValidation x14:conditionalFormatting "
                     "x14:sparklineGroup ") &&
          refers_to_lost(element)) {
        editor_.omissions.count(Hidden::formula);
        return element.remove();
      }
      if (std::string* formula = formula_in(element);
          formula != nullptr && !formulas_.add(*formula, texts))
        *formula = "#REF!";
      if (element.is(" cellStyle tableStyle tableStyleInfo ") && element.has("name") &&
          !is_built_in_style(element))
        element.set("name",
                    styles_.try_emplace(element["name"], concat("Style ", styles_.size() + 1))
                        .first->second);
      element.erase(" defaultTableStyle defaultPivotStyle ");
    });
    texts.flush();
    formulas_.finish();
    part.root.sweep();
  }

 private:
  static std::string* formula_in(Element& element) {
    if (element.is(" formula formula1 formula2 xm:f c:f ")) return &element.text;
    for (auto& [key, value] : element.attributes) {
      if (element.name == "cfvo" && key == "val") return &value;
    }
    return nullptr;
  }

  bool refers_to_lost(Element& rule) const {
    bool is_found = false;
    for_each_element(rule, [&](Element& element) {
      const std::string* formula = formula_in(element);
      is_found = is_found || (formula != nullptr && formulas_.refers_to_lost(*formula));
    });
    return is_found;
  }

  void read_sheet(OpenPart& part) {
    sources::Omissions& omissions = editor_.omissions;
    headings_.clear();
    emptied_.clear();
    for (const auto& [id, relation] : part.old_relations) {
      sources::fault_in([&, &other = relation] {
        if (other.type == "table") note_headings(package_.xml(other.target));
        if (other.type == "comments" && !editor_.keeps_comments)
          omissions.count(Hidden::comment,
                          package_.xml(other.target).child("commentList").children.size());
      });
    }
    part.area = concat("sheet ", ++sheets_done_);
    NewRows rows(editor_, headings_, part.streamed, part.area);
    part.root = workbook_.read_sheet(part.old_name, [&](SheetRow row) {
      if (row.is_hidden && editor_.keeps_comments) emptied_.insert({.row = row.number});
      for (const SheetCell& cell : row.cells) {
        if (cell.is_in_hidden_column) emptied_.insert({.column = cell.column});
      }
      rows.add(std::move(row));
    });
    rows.finish(part.old_name);
    part.streamed_name = "sheetData";
    if (Element* data = part.root.find("sheetData")) *data = {"sheetData"};

    for (const Element& object : part.root.child("oleObjects").children) {
      const Element& own = object.name == "oleObject" ? object : object.descendant("oleObject");
      if (part.old_relations.contains(own["r:id"]))
        part.old_relations[own["r:id"]].type = "oleObject";
    }
    std::erase_if(part.root.children, [&](const Element& child) {
      if (child.is(" scenarios customSheetViews dataConsolidate "))
        omissions.count(Hidden::stored_data);
      return !child.is(kAllowedInSheet) &&
             !(child.name == "legacyDrawing" && editor_.keeps_comments);
    });
  }

  // A program fills them again from the cells, which have been redacted under their headings.
  void drop_caches(Element& chart) const {
    for_each_element(chart, [&](Element& reference) {
      const Element& formula = reference.child("c:f");
      if (!formula || formulas_.refers_to_lost(formula.text)) return;
      std::erase_if(reference.children, [](const Element& child) { return child.name != "c:f"; });
    });
  }

  // Excel starts a comment's text with its author's name.
  void clean_comments(Element& comments) const {
    std::set<std::string> authors;
    for (const Element& author : comments.child("authors").children)
      authors.insert(author.text + ":");
    for_each_element(comments, [&](Element& element) {
      const CellPlace place = CellPlace::of(element["ref"]);
      if (element.name == "comment" && (emptied_.contains({place.row, CellPlace::kNone}) ||
                                        emptied_.contains({CellPlace::kNone, place.column}))) {
        editor_.omissions.count(Hidden::comment);
        element.remove();
      }
      const std::size_t end = element.text.find(':') + 1;
      if (element.name == "t" && authors.contains(element.text.substr(0, end)))
        element.text.replace(0, end, "Author:");
    });
  }

  void note_headings(const Element& table) {
    const auto [first, last] = corners_of_range(table["ref"]);
    if (table["headerRowCount"] == "0" || last.column == CellPlace::kNone) return;
    for (std::size_t column = first.column; column <= last.column; ++column)
      headings_[{first.row, column}];
  }

  void clean_table(Element& table) {
    const std::string name = concat("Table", ++tables_);
    table.erase(" tableType connectionId comment ");
    table.set("name", name);
    table.set("displayName", name);
    for_each_element(table, [](Element& element) {
      element.erase(
          " uniqueName queryTableFieldId totalsRowLabel totalsRowFunction headerRowCellStyle "
          "dataCellStyle totalsRowCellStyle ");
      if (element.name == "tableColumn") element.children.clear();
    });
  }

  void name_columns(Element& table) const {
    CellPlace place = corners_of_range(table["ref"]).first;
    for_each_element(table, [&](Element& column) {
      if (column.name != "tableColumn") return;
      const auto heading = headings_.find(place);
      ++place.column;
      const bool has_heading = heading != headings_.end() && !heading->second.empty();
      column.set("name", has_heading
                             ? replace_all(escape_cell_text(heading->second), "\n", "_x000a_")
                             : concat("Column", place.column));
    });
  }

  void clean_workbook(Element& workbook) {
    std::erase_if(workbook.children, [&](const Element& child) {
      if (child.name == "customWorkbookViews") editor_.omissions.count(Hidden::stored_data);
      return !child.is(" workbookPr bookViews sheets definedNames calcPr ");
    });
    for_each_element(workbook, [](Element& element) { element.erase(" activeTab firstSheet "); });
    for (const auto& [id, sheet] : workbook_.relations()) {
      sources::fault_in([&, &own = sheet] {
        for (const auto& [table_id, table] :
             own.is_external ? Relations() : package_.relations_of(own.target)) {
          if (table.type == "table")
            formulas_.lost_names.insert(lower_case(package_.xml(table.target)["displayName"]));
        }
      });
    }
  }

  void edit_sheet_names(Element& sheets, const OpenPart& part) {
    sources::Texts texts(editor_);
    std::map<Element*, std::string> edited;
    std::set<std::string> taken;
    for (Element& sheet : sheets.children) {
      const auto relation = part.old_relations.find(sheet["r:id"]);
      if (is_hidden_sheet(sheet)) editor_.omissions.count(Hidden::sheet);
      if (is_hidden_sheet(sheet) || relation == part.old_relations.end() ||
          part_kind_of(relation->second.type, folder()) == nullptr) {
        sheet.remove();
        continue;
      }
      taken.insert(lower_case(sheet["name"]));
      texts.add_name({sheet["name"], [&](std::string name) { edited[&sheet] = std::move(name); }});
    }
    texts.flush();
    for (Element& sheet : sheets.children) {
      if (!sheet) continue;
      std::string& name = formulas_.sheets[lower_case(sheet["name"])];
      name = edited.contains(&sheet) ? sheet_name_of(edited[&sheet], taken) : sheet["name"];
      sheet.set("name", name);
    }
  }

  void edit_defined_names(Element& names) {
    for (Element& name : names.children) {
      if (!name.is_true("hidden") && !formulas_.refers_to_lost(name.text)) continue;
      if (!name["name"].starts_with("_xlnm.")) editor_.omissions.count(Hidden::formula);
      formulas_.lost_names.insert(lower_case(name["name"]));
      name.remove();
    }
    sources::Texts texts(editor_);
    for (Element& name : names.children) {
      std::erase_if(name.attributes, [](const auto& one) {
        return one.first != "name" && one.first != "localSheetId";
      });
      if (name && !formulas_.add(name.text, texts)) name.text = "#REF!";
      if (!name || name["name"] == "_xlnm.Print_Area" || name["name"] == "_xlnm.Print_Titles")
        continue;
      texts.add_name(
          {name["name"], [this, &name](const std::string&) {
             const std::string old = lower_case(name["name"]);
             name.set("name",
                      formulas_.names.try_emplace(old, concat("Name_", formulas_.names.size() + 1))
                          .first->second);
           }});
    }
    texts.flush();
    formulas_.finish();
  }

  void edit_workbook(OpenPart& part) {
    Element none;
    Element* sheets = part.root.find("sheets");
    Element* names = part.root.find("definedNames");
    if (sheets == nullptr) fail(ErrorCode::input, "it has no sheets");
    edit_sheet_names(*sheets, part);
    edit_defined_names(names != nullptr ? *names : none);

    std::map<std::string, std::string> indices;
    for (std::size_t i = 0; i < sheets->children.size(); ++i) {
      const Element& sheet = sheets->children[i];
      if (sheet && !part.link(sheet["r:id"]).empty())
        indices.emplace(std::to_string(i), std::to_string(indices.size()));
    }
    if (indices.empty()) {
      const auto& left_out = editor_.omissions.left_out;
      fail(ErrorCode::input,
           left_out.empty() ? "all its sheets are hidden" : left_out.back().second);
    }
    for (Element& name : (names != nullptr ? *names : none).children) {
      if (!name.has("localSheetId")) continue;
      const auto index = indices.find(name["localSheetId"]);
      index == indices.end() ? name.remove() : name.set("localSheetId", index->second);
    }
  }

  const Package& package_;
  sources::Editor& editor_;
  Workbook workbook_;
  Formulas formulas_;
  std::map<CellPlace, std::string> headings_;  // Of the sheet that is being written.
  std::size_t sheets_done_ = 0;
  std::set<CellPlace> emptied_;  // Its hidden rows, and its hidden columns.
  std::map<std::string, std::string> styles_;
  int tables_ = 0;
};

}  // namespace

void rebuild_excel(const sources::File& file, sources::Editor& editor,
                   const sources::Write& write) {
  const Package package(file.input);
  Excel excel(package, editor);
  NewPackage(package, excel, editor).write(write);
}

}  // namespace hushpage::office
