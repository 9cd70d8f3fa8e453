#include "sources/office/part_texts.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "sources/office/excel/number_format.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

using sources::Run;
using sources::Runs;
using sources::Texts;

constexpr std::string_view kWords = " w:t a:t m:t t ";
constexpr std::string_view kParagraphs = " w:p a:p text ";
constexpr std::string_view kTables = " w:tbl a:tbl ";

// An attribute that a reader is shown. Without elements, it is one in any element.
struct Attribute {
  std::string_view elements, key;
};
constexpr Attribute kShown[] = {
    {"", "descr"},
    {"", "title"},
    {"", "alt"},
    {" v:textpath ", "string"},
    {" w:tblCaption w:tblDescription w:lvlText ", "w:val"},
    {" p:cSld p14:section a:tblStyle ", "name"},
    {" dgm:prSet ", "phldrT"},
    {" dataValidation x14:dataValidation ", "prompt"},
    {" dataValidation x14:dataValidation ", "promptTitle"},
    {" dataValidation x14:dataValidation ", "error"},
    {" dataValidation x14:dataValidation ", "errorTitle"},
    {" cfRule ", "text"},
    {" x14:table ", "altText"},
    {" x14:table ", "altTextSummary"},
};
// Names that other places refer to, and formulas.
constexpr Attribute kOfApplication[] = {
    {" sheet definedName tableColumn cellStyle tableStyle tableStyleInfo ", "name"},
    {" numFmt c:numFmt ", "formatCode"},
    {" w:name w:aliases ", "w:val"},
    {" cfvo ", "val"},
};
constexpr std::string_view kTextsOfApplication =
    " definedName formula formula1 formula2 xm:f c:f c:formatCode oddHeader oddFooter evenHeader"
    " evenFooter firstHeader firstFooter ";

bool is_among(std::span<const Attribute> list, const Element& element, const std::string& key) {
  return std::ranges::any_of(list, [&](const Attribute& one) {
    return one.key == key && (one.elements.empty() || element.is(one.elements));
  });
}

// The words that a format defines start with a small letter and have no space, and must stay.
bool may_be_chosen_freely(const std::string& value) {
  constexpr std::size_t kLongestCode = 8;
  if (!has_letter(value) || value.starts_with('{')) return false;
  return std::ranges::any_of(
             value, [](char byte) { return byte == ' ' || byte == '@' || (byte & 0x80) != 0; }) ||
         (is_ascii_upper(value[0]) && value.size() > kLongestCode &&
          value.find(':') == std::string::npos);
}

class Collector {
 public:
  Collector(std::string area, sources::Editor& editor) : area_(std::move(area)), texts_(editor) {}

  void edit(Element& root) {
    add_flow(root);
    texts_.locate({area_});
    for_each_element(root, [&](Element& element) { add_others(element); });
    for (auto& [value, places] : settings_) {
      texts_.add_setting({value, [&own = places](const std::string& edited) {
                            for (std::string* place : own) *place = edited;
                          }});
    }
    texts_.flush();
  }

 private:
  // What lies within a paragraph or a cell and is no part of its line, such as a text box.
  using Later = std::vector<Element*>;

  static void add_runs(Element& holder, Runs& runs, Later& later) {
    for (Element& child : holder.children) {
      if (child.is(kWords)) {
        runs.push_back(run_in(child));
      } else if (child.is(" w:br w:cr a:br ")) {
        runs.push_back({"\n"});
      } else if (child.is(" w:tab w:ptab ")) {
        runs.push_back({"\t"});
      } else if (child.name == "w:noBreakHyphen") {
        runs.push_back({"-", [&child](std::string edited) {
                          child = {"w:t", {}, {}, std::move(edited)};
                        }});
      } else if (child.is(kTables) || child.is(" w:txbxContent a:txBody mc:Fallback w:rt ")) {
        later.push_back(&child);
      } else if (child.name != "w:pPr") {
        if (child.is(kParagraphs) && !runs.empty()) runs.push_back({"\n"});
        add_runs(child, runs, later);
      }
    }
  }

  void add_flow(Element& element) {
    Later later;
    if (element.is(kTables)) {
      add_table(element, later);
    } else if (element.is(kParagraphs) || element.is(" w:r m:r ")) {
      Runs runs;
      add_runs(element, runs, later);
      if (std::ranges::any_of(runs, [](const Run& run) { return !trim(run.text).empty(); }))
        texts_.locate({area_within(area_, concat("paragraph ", ++paragraphs_))});
      texts_.add_line(std::move(runs));
    } else if (element.is(kWords)) {
      texts_.add_line({run_in(element)});
    } else {
      for (Element& child : element.children) add_flow(child);
      if (element.name.ends_with(":txBody") ||
          element.is(" w:txbxContent w:footnote w:comment comment "))
        texts_.add_line({});
    }
    for (Element* held : later) add_flow(*held);
  }

  void add_table(Element& table, Later& later) {
    constexpr double kWidest = 64;
    Passage::Location location{area_within(area_, concat("table ", ++tables_))};
    for (Element& row : table.children) {
      if (!row.is(" w:tr a:tr ")) later.push_back(&row);
      if (!row.is(" w:tr a:tr ")) continue;
      std::vector<Runs> cells;
      for (Element& cell : row.children) {
        if (!cell.is(" w:tc a:tc ")) later.push_back(&cell);
        if (!cell.is(" w:tc a:tc ")) continue;
        Element* body = cell.find("a:txBody");
        add_runs(body != nullptr ? *body : cell, cells.emplace_back(), later);
        const double span = cell.child("w:tcPr").child("w:gridSpan").number("w:val");
        cells.resize(cells.size() + static_cast<std::size_t>(std::clamp(span, 1.0, kWidest)) - 1);
      }
      ++location.row;
      texts_.locate(location);
      texts_.add_row(std::move(cells));
    }
    texts_.end_table();
  }

  void add_others(Element& element) {
    for (auto& [key, value] : element.attributes) {
      if (is_among(kShown, element, key)) {
        if (has_letter(value)) texts_.add_value({Run::at(value)});
      } else if (!is_among(kOfApplication, element, key) && may_be_chosen_freely(value)) {
        settings_[value].push_back(&value);
      }
    }
    if (element.is(kWords) || element.is(kTextsOfApplication)) return;
    if (element.is(" c:numCache c:numLit ")) return add_numbers(element);
    if (element.is(" c:v c:name c:separator p:text ")) {
      if (!numbers_.contains(&element)) texts_.add_value({Run::at(element.text)});
    } else if (may_be_chosen_freely(element.text)) {
      settings_[element.text].push_back(&element.text);
    }
  }

  // A chart may plot identifiers. One that goes leaves a gap, since a placeholder is no number.
  void add_numbers(Element& cache) {
    constexpr std::size_t kFewestDigits = 5;
    const NumberFormat format(cache.child("c:formatCode").text);
    for (Element& point : cache.children) {
      Element* value = point.find("c:v");
      if (value == nullptr) continue;
      numbers_.insert(value);
      const std::string& text = value->text;
      if (text.size() < kFewestDigits || text.find('.') != std::string::npos) continue;
      const std::string shown = format.show(Element{"", {{"v", text}}}.number("v"), false);
      for (const std::string& form : std::set{text, shown})
        texts_.add_value({{form, [value](const std::string&) { value->text.clear(); }}});
    }
  }

  const std::string area_;
  int paragraphs_ = 0, tables_ = 0;
  Texts texts_;
  std::map<std::string, std::vector<std::string*>> settings_;
  std::set<const Element*> numbers_;
};

}  // namespace

Run run_in(Element& element) {
  return {element.text, [&element](std::string edited) {
            element.text = std::move(edited);
            if (element.name != "a:t") element.set("xml:space", "preserve");
          }};
}

std::string area_within(const std::string& outer, std::string_view inner) {
  return concat(outer, outer.empty() ? "" : ", ", inner);
}

void edit_texts(Element& root, const std::string& area, sources::Editor& editor) {
  Collector(area, editor).edit(root);
}

}  // namespace hushpage::office
