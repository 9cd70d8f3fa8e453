#include "sources/office/word/shown_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "sources/compound/colour.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

using sources::are_alike;
using sources::Colour;
using sources::colour_of;
using sources::Omissions;

bool has_lost_its_end(const Element& paragraph) {
  const Element& mark = paragraph.child("w:pPr").child("w:rPr");
  return paragraph.name == "w:p" && (mark.child("w:del") || mark.child("w:moveFrom"));
}

// A paragraph whose end was deleted runs on into the next.
void join_paragraphs(Element& holder) {
  std::vector<Element> carried;
  for (std::size_t i = 0; i < holder.children.size(); ++i) {
    Element& paragraph = holder.children[i];
    if (paragraph.name != "w:p") continue;
    std::vector<Element>& own = paragraph.children;
    const auto content = own.begin() + (paragraph.child("w:pPr") ? 1 : 0);
    if (has_lost_its_end(paragraph) && i + 1 < holder.children.size() &&
        holder.children[i + 1].name == "w:p") {
      carried.insert(carried.end(), std::make_move_iterator(content),
                     std::make_move_iterator(own.end()));
      paragraph.remove();
    } else {
      own.insert(content, std::make_move_iterator(carried.begin()),
                 std::make_move_iterator(carried.end()));
      carried.clear();
    }
  }
}

Colour shaded(const Element& shading, Colour ground) {
  const std::string& pattern = shading["w:val"];
  if (!shading || pattern == "nil") return ground;
  if (pattern == "solid")
    return shading["w:color"] == "auto" ? sources::kBlack : colour_of(shading["w:color"]);
  if (pattern != "clear" && !pattern.empty()) return std::nullopt;
  return shading["w:fill"] == "auto" || !shading.has("w:fill") ? ground
                                                               : colour_of(shading["w:fill"]);
}

class HiddenText {
 public:
  HiddenText(const WordStyles& styles, Omissions& omissions)
      : styles_(styles), omissions_(omissions) {}

  void drop_in(Element& element, const Element& paragraph, Colour ground) {
    if (element.name == "w:r" && drop_if_hidden(element, paragraph, ground)) return;
    if (element.name == "w:tr" && is_on(element.child("w:trPr").child("w:hidden"))) {
      omissions_.count(Hidden::row);
      return element.remove();
    }
    if (element.name == "w:txbxContent" || (element.name == "w:tbl" && has_shading_style(element)))
      ground.reset();
    if (element.name == "w:tbl") ground = shaded(element.child("w:tblPr").child("w:shd"), ground);
    if (element.name == "w:tc") ground = shaded(element.child("w:tcPr").child("w:shd"), ground);
    if (element.name == "w:p") ground = shaded(styles_.of_paragraph(element, "w:shd"), ground);
    for (Element& child : element.children)
      drop_in(child, element.name == "w:p" ? element : paragraph, ground);
  }

 private:
  bool has_shading_style(const Element& table) const {
    return std::ranges::any_of(
        styles_.chain_of(table.child("w:tblPr").child("w:tblStyle")["w:val"]),
        [](const Element* style) { return static_cast<bool>(style->descendant("w:shd")); });
  }

  bool is_illegible(const Element& run, const Element& paragraph, Colour below) const {
    constexpr double kSmallestHalfPoints = 6;
    const auto property = [&](const char* name) -> const Element& {
      return styles_.of_run(run, paragraph, name);
    };
    const Element& size = property("w:sz");
    if (size &&
        size.number("w:val") * (size["w:val"].ends_with("pt") ? 2 : 1) < kSmallestHalfPoints)
      return true;
    const Element& highlight = property("w:highlight");
    const Colour ground =
        is_on(highlight) ? colour_of(highlight["w:val"]) : shaded(property("w:shd"), below);
    // The automatic colour turns white on dark shading, but not under a highlight.
    const std::string& ink = property("w:color")["w:val"];
    const bool is_automatic = ink.empty() || ink == "auto";
    return are_alike(
        is_automatic ? (is_on(highlight) ? sources::kBlack : std::nullopt) : colour_of(ink),
        ground);
  }

  bool drop_if_hidden(Element& run, const Element& paragraph, Colour ground) {
    const bool has_words = std::ranges::any_of(run.children, [](const Element& child) {
      return child.name == "w:t" && !trim(child.text).empty();
    });
    const bool is_marked = is_on(styles_.of_run(run, paragraph, "w:vanish"));
    const bool is_hidden = is_marked || (has_words && is_illegible(run, paragraph, ground));
    if (has_words) omissions_.count(Hidden::text, is_hidden && !follows_hidden_ ? 1 : 0);
    if (has_words) follows_hidden_ = is_hidden;
    if (!is_hidden) return false;
    for (Element& child : run.children) {
      // A field's marks must stay in pairs. Illegible words keep those beside them apart.
      if (!is_marked && child.name == "w:t") child = {"w:t", {{"xml:space", "preserve"}}, {}, " "};
      if (is_marked && !child.is(" w:fldChar w:instrText w:rPr ")) child.remove();
    }
    return is_marked;
  }

  const WordStyles& styles_;
  Omissions& omissions_;
  bool follows_hidden_ = false;
};

// The code of a field that counts pages, with nothing of the file's own; empty for any other.
std::string page_code_of(const std::string& code) {
  static const RE2 kCode(
      R"((?is)\s*(PAGE|NUMPAGES|SECTIONPAGES|SECTION)\b(?:.*?(\\\* (?:roman|alphabetic)))?.*)");
  std::string name;
  std::string numerals;
  return RE2::FullMatch(code, kCode, &name, &numerals) ? " " + name + " " + numerals + " " : "";
}

std::string address_in(const std::string& code) {
  static const RE2 kLink(R"re((?i)\A\s*HYPERLINK\s+"([^"]+)")re");
  std::string address;
  RE2::PartialMatch(code, kLink, &address);
  return address;
}

// These have no result, and show a part of their code. One without a name if it is any other.
Element shown_by_code(const std::string& code) {
  static const RE2 kButton(R"((?is)\s*(?:MACRO|GOTO)BUTTON\s+\S+\s+(.*?)\s*)");
  static const RE2 kSymbol(
      R"re((?is)\s*SYMBOL\s+(\d{2,3})\b(?:.*\\f\s*"?(Symbol|Wingdings))?.*)re");
  std::string text;
  int number = 0;
  if (RE2::FullMatch(code, kButton, &text)) return {"w:t", {{"xml:space", "preserve"}}, {}, text};
  if (!RE2::FullMatch(code, kSymbol, &number, &text)) return {};
  if (!text.empty())
    return {"w:sym",
            {{"w:font", text}, {"w:char", concat(std::hex, std::uppercase, 0xF000 + number)}}};
  append_code_point(text, number);
  return {"w:t", {}, {}, text};
}

// A check box or a list of choices has no result of its own.
std::string shown_by_form_field(const Element& data) {
  if (const Element& box = data.child("w:checkBox"))
    return is_on(box.child(box.child("w:checked") ? "w:checked" : "w:default")) ? "☒" : "☐";
  double index = data.child("w:ddList").child("w:result").number("w:val");
  for (const Element& entry : data.child("w:ddList").children) {
    if (entry.name == "w:listEntry" && index-- == 0) return entry["w:val"];
  }
  return "";
}

class Fields {
 public:
  Fields(bool keeps_links, Omissions& omissions)
      : keeps_links_(keeps_links), omissions_(omissions) {}

  void visit(Element& element) {
    if (element.name == "w:fldSimple") return resolve_simple(element);
    if (element.name != "w:r") return;
    for (Element& child : element.children) {
      if (child.name == "w:fldChar") {
        add_mark(child);
      } else if (child.name == "w:instrText") {
        if (!open_.empty()) add_code(child);
        child.remove();
      } else if (open_codes_ > 0 && child.name != "w:rPr") {
        child.remove();
      }
    }
    if (keeps_links_ && !open_.empty() && !open_.back().address.empty())
      element.set("link", open_.back().address);
  }

 private:
  struct Field {
    std::vector<Element*> marks;
    Element* first_code = nullptr;
    std::string code, address;
    bool is_in_code = true;
  };

  void resolve_simple(Element& field) {
    const std::string code = page_code_of(field["w:instr"]);
    if (const Element shown = shown_by_code(field["w:instr"]); shown && !field.descendant("w:t"))
      field.children.push_back({"w:r", {}, {shown}});
    field.attributes = {{"w:instr", code}};
    if (Element* data = field.find("w:fldData")) data->remove();
    if (!code.empty()) return;
    omissions_.count(Hidden::field_code);
    field.unwrap();
  }

  void add_code(Element& code) {
    open_.back().code += code.text;
    if (open_.back().first_code == nullptr) open_.back().first_code = &code;
  }

  void add_mark(Element& mark) {
    const std::string type = mark["w:fldCharType"];
    const std::string shown = shown_by_form_field(mark.child("w:ffData"));
    mark = {"", {{"w:fldCharType", type}}};
    if (type == "begin") {
      if (!shown.empty() && open_codes_ == 0) mark = {"w:t", {}, {}, shown};
      open_.emplace_back();
      ++open_codes_;
    }
    if (open_.empty()) return;
    Field& field = open_.back();
    if (!mark) field.marks.push_back(&mark);
    if (type != "begin" && std::exchange(field.is_in_code, false)) --open_codes_;
    field.address = address_in(field.code);
    if (type == "end") close();
  }

  // All its marks were removed as they came. Those of a field that stays are put back.
  void close() {
    const Field field = std::move(open_.back());
    open_.pop_back();
    const std::string code = page_code_of(field.code);
    if (open_codes_ == 0 && field.marks.size() == 2 && field.first_code != nullptr)
      *field.first_code = shown_by_code(field.code);
    if (code.empty() || open_codes_ > 0 || field.marks.size() < 2)
      return omissions_.count(Hidden::field_code, field.address.empty() || !keeps_links_ ? 1 : 0);
    for (Element* mark : field.marks) mark->name = "w:fldChar";
    *field.first_code = {"w:instrText", {{"xml:space", "preserve"}}, {}, code};
  }

  bool keeps_links_;
  Omissions& omissions_;
  std::vector<Field> open_;
  std::size_t open_codes_ = 0;
};

}  // namespace

void accept_changes(Element& part, Omissions& omissions) {
  for_each_element(part, [&](Element& element) {
    join_paragraphs(element);
    const bool is_deleted = element.is(" w:del w:moveFrom w14:conflictDel ") ||
                            (element.name == "w:tr" && element.child("w:trPr").child("w:del")) ||
                            (element.name == "w:tc" && element.child("w:tcPr").child("w:cellDel"));
    if (is_deleted || (element.name.starts_with("w:") && element.name.ends_with("Change"))) {
      omissions.count(Hidden::tracked_change);
      element.remove();
    } else if (element.is(" w:ins w:moveTo w14:conflictIns ")) {
      omissions.count(Hidden::tracked_change);
      element.unwrap();
    } else if (element.is(" w:sdt w:sdtContent w:smartTag w:customXml ")) {
      element.unwrap();
    } else if (element.is(" w:sdtPr w:sdtEndPr w:smartTagPr w:customXmlPr w:proofErr w:permStart"
                          " w:permEnd w:cellIns w:cellMerge w:delText w:delInstrText w:divId ") ||
               (element.name.find("Range") != std::string::npos &&
                !element.name.starts_with("w:comment"))) {
      element.remove();
    }
  });
  part.sweep();
}

void drop_hidden_text(Element& part, const WordStyles& styles, bool has_backdrop,
                      Omissions& omissions) {
  HiddenText(styles, omissions).drop_in(part, {}, has_backdrop ? std::nullopt : sources::kWhite);
  for_each_element(part, [](Element& table) {
    if (table.name == "w:tbl" && !table.child("w:tr")) table = {"w:p"};
  });
  part.sweep();
}

void resolve_fields(Element& part, bool keeps_links, Omissions& omissions) {
  Fields fields(keeps_links, omissions);
  for_each_element(part, [&](Element& element) { fields.visit(element); });
  part.sweep();
}

bool has_backdrop(const Element& part) {
  bool is_found = false;
  for_each_element(part, [&](const Element& element) {
    is_found =
        is_found || element.is_true("behindDoc") ||
        (element.name == "w:background" &&
         !are_alike(colour_of(element["w:color"]), sources::kWhite)) ||
        (element["style"].find("z-index:-") != std::string::npos && !element.child("v:textpath"));
  });
  return is_found;
}

}  // namespace hushpage::office
