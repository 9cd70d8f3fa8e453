#include "sources/office/drawings.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "sources/compound/colour.h"
#include "text/unicode.h"

namespace hushpage::office {
namespace {

std::string_view local_name_of(const Element& element) {
  return std::string_view(element.name).substr(element.name.find(':') + 1);
}

const Element& local_child(const Element& element, std::string_view name) {
  const auto found = std::ranges::find(element.children, name, local_name_of);
  return found == element.children.end() ? element.child("") : *found;
}

bool is_hidden_shape(const Element& shape) {
  if (shape.name.starts_with("v:")) {
    // The box of a cell's comment shows only under the pointer.
    return replace_all(shape["style"], " ", "").find("visibility:hidden") != std::string::npos &&
           !shape.child("x:ClientData");
  }
  if (shape.is(" w:drawing ")) return shape.descendant("wp:docPr").is_true("hidden");
  return std::ranges::any_of(shape.children, [](const Element& child) {
    const Element& named =
        local_name_of(child).starts_with("nv") ? local_child(child, "cNvPr") : child;
    return local_name_of(named) == "cNvPr" && named.is_true("hidden") &&
           (&named != &child || child.is(" wps:cNvPr wpg:cNvPr "));
  });
}

// A theme's first two colours are nearly always black and white.
sources::Colour colour_in(const Element& holder) {
  if (holder.children.empty() || !holder.children[0].children.empty()) return std::nullopt;
  const std::string& value = holder.children[0]["val"];
  if (is_listed(value, " tx1 dk1 ")) return sources::kBlack;
  return is_listed(value, " bg1 lt1 ") ? sources::kWhite : sources::colour_of(value);
}

sources::Colour fill_of(const Element& look) { return colour_in(look.child("a:solidFill")); }

bool is_blank_cover(const Element& shape) {
  if (shape.is(" v:rect v:roundrect v:oval "))
    return !shape["filled"].starts_with('f') && !shape.child("v:textbox") && !shape.has("o:hr");
  if (!shape.is(" p:sp xdr:sp wps:wsp ")) return false;
  const Element& look = local_child(shape, "spPr");
  const bool is_filled =
      look.child("a:solidFill") ||
      (!look.child("a:noFill") && local_child(shape, "style").child("a:fillRef").number("idx") > 0);
  return is_filled && !shape.descendant("a:t") && !shape.descendant("w:t");
}

bool is_black_box(const Element& shape) {
  constexpr double kThinnest = 5 * 12'700;  // Five points. What is thinner is a rule.
  const std::optional<Box> box = box_of(shape);
  if (!is_blank_cover(shape) || (box && std::min(box->width(), box->height()) < kThinnest))
    return false;
  const std::string& vml = shape["fillcolor"];
  return sources::are_alike(vml.empty() ? fill_of(local_child(shape, "spPr"))
                                        : sources::colour_of(vml.substr(0, vml.find(' '))),
                            sources::kBlack);
}

// On a slide it must lie over something. Elsewhere, what lies under it is not known.
bool has_black_box(const Element& root) {
  constexpr std::size_t kMostCompared = 1024;
  std::vector<std::optional<Box>> below;
  bool is_found = false;
  for_each_element(root, [&](const Element& shape) {
    const bool has_content =
        shape.is(" p:pic p:graphicFrame ") || (shape.name == "p:sp" && shape.descendant("a:t"));
    if (has_content && below.size() < kMostCompared) below.push_back(box_of(shape));
    if (!is_black_box(shape)) return;
    const std::optional<Box> cover = box_of(shape);
    is_found = is_found || shape.name != "p:sp" ||
               std::ranges::any_of(below, [&](const std::optional<Box>& box) {
                 return !box || !cover || box->shared_area(*cover) > 0;
               });
  });
  return is_found;
}

// Text in the colour of its own highlight or of its shape's fill.
void drop_illegible_runs(Element& element, sources::Colour ground, sources::Omissions& omissions) {
  if (element.is(" p:sp xdr:sp a:tc "))
    ground = fill_of(local_child(element, element.name == "a:tc" ? "tcPr" : "spPr"));
  for (Element& child : element.children) drop_illegible_runs(child, ground, omissions);
  Element* text = element.name == "a:r" ? element.find("a:t") : nullptr;
  if (text == nullptr || trim(text->text).empty()) return;
  const Element& look = element.child("a:rPr");
  const Element& highlight = look.child("a:highlight");
  const sources::Colour ink =
      look.child("a:solidFill") || !highlight ? fill_of(look) : sources::kBlack;
  if (!sources::are_alike(ink, highlight ? colour_in(highlight) : ground)) return;
  omissions.count(Hidden::text);
  text->text = " ";
}

// A connector must not end on a shape that is gone.
void free_connectors(Element& root) {
  std::set<std::string> shapes;
  for_each_element(root, [&](const Element& element) {
    if (local_name_of(element) == "cNvPr") shapes.insert(element["id"]);
  });
  for_each_element(root, [&](Element& end) {
    if (end.is(" a:stCxn a:endCxn ") && !shapes.contains(end["id"])) end.remove();
  });
}

// Word lays a shape out only when it shows the page, so there any picture may lie under it.
bool has_covered_picture(const Element& root) {
  constexpr std::size_t kMostCompared = 256;
  const bool has_places = root.name.starts_with("p:");
  std::vector<std::optional<Box>> pictures;
  bool is_covered = false;
  bool has_cover = false;
  for_each_element(root, [&](const Element& element) {
    if (element.is(" p:pic xdr:pic pic:pic v:imagedata ") && pictures.size() < kMostCompared)
      pictures.push_back(box_of(element));
    if (!is_blank_cover(element)) return;
    has_cover = true;
    const std::optional<Box> cover = box_of(element);
    is_covered =
        is_covered || std::ranges::any_of(pictures, [&](const std::optional<Box>& picture) {
          return !picture || !cover || picture->shared_area(*cover) > 0;
        });
  });
  return has_places ? is_covered : has_cover && !pictures.empty();
}

// A frame whose chart or slicer is gone, and then the anchor or the choice that held it.
bool has_lost_its_shape(const Element& holder) {
  if (holder.name.ends_with(":graphicFrame") || holder.name == "w:drawing") {
    const Element& data = holder.descendant("a:graphicData");
    return data && data.children.empty();
  }
  if (holder.name == "mc:Choice") return holder.children.empty();
  return holder.name.find("dr:") != std::string::npos && holder.name.ends_with("Anchor") &&
         std::ranges::all_of(holder.children, [](const Element& one) {
           return is_listed(local_name_of(one), " from to pos ext clientData ");
         });
}

// The object goes, and the picture that shows it stays.
void drop_object(Element& element, OpenPart& part) {
  const Element& object =
      element.name == "p:graphicFrame" ? element.descendant("p:oleObj") : element;
  if (!object.is(" p:oleObj o:OLEObject oleObject w:objectEmbed ")) return;
  if (const auto relation = part.old_relations.find(object["r:id"]);
      relation != part.old_relations.end())
    relation->second.type = "oleObject";
  Element picture = element.descendant("p:pic");
  element = std::move(picture);
}

void clean(Element& element, std::size_t& shapes, sources::Omissions& omissions) {
  if (is_hidden_shape(element)) {
    omissions.count(Hidden::shape);
    return element.remove();
  }
  if (element.is(
          " a:hlinkClick a:hlinkHover a:hlinkMouseOver a:videoFile a:audioFile a:wavAudioFile"
          " a:quickTimeFile p:sndAc p14:media a14:imgProps o:signatureline o:ink o:diagram"
          " c:externalData c:pivotSource c:printSettings c:protection "))
    return element.remove();
  // These hold a second, packed copy of a shape, or a path on the author's machine.
  element.erase(" o:gfxdata o:href o:althref o:title href src macro textlink fLocksText ");
  if (local_name_of(element) == "cNvPr" || element.name == "wp:docPr")
    element.set("name", concat("Shape ", ++shapes));
  static const RE2 kInHeader("[LCR][HF](?:FIRST|EVEN)?");
  // VML's shapes have their names as ids. Those that Office gave are referred to, and "LH" and its
  // like place a picture in a sheet's printed header.
  if (element.name.starts_with("v:") && element.has("id") &&
      !element["id"].starts_with("_x0000_") && element.name != "v:shapetype" &&
      !RE2::FullMatch(element["id"], kInHeader)) {
    const bool is_watermark = element["id"].starts_with("PowerPlusWaterMarkObject");
    element.set("id", concat(is_watermark ? "PowerPlusWaterMarkObject" : "Shape", ++shapes));
  }
  if (element.is(" a:theme a:clrScheme a:fontScheme a:fmtScheme a:custClr "))
    element.set("name", "Theme");
}

}  // namespace

std::optional<Box> box_of(const Element& shape) {
  for (const Element* holder :
       {&local_child(shape, "spPr"), &local_child(shape, "grpSpPr"), &shape}) {
    const Element& frame = local_child(*holder, "xfrm");
    const Element& corner = frame.child("a:off");
    const Element& size = frame.child("a:ext");
    if (!corner || !size) continue;
    return Box{corner.number("x"), corner.number("y"), corner.number("x") + size.number("cx"),
               corner.number("y") + size.number("cy")};
  }
  return std::nullopt;
}

void clean_drawings(OpenPart& part, sources::Omissions& omissions) {
  std::size_t shapes = 0;
  for_each_element(part.root, [&](Element& element) {
    drop_object(element, part);
    if (&element != &part.root || element.name == "a:theme") clean(element, shapes, omissions);
  });
  free_connectors(part.root);
  part.root.sweep();
  drop_illegible_runs(part.root, std::nullopt, omissions);
  if (!part.root.is(" p:sldMaster p:sldLayout ") && has_black_box(part.root))
    omissions.flags.insert(FlagReason::black_box);
  if (has_covered_picture(part.root)) omissions.flags.insert(FlagReason::covered_text);
  // Outside a workbook, these name the sheets of one that is dropped.
  if (part.type != "chart" || part.name.starts_with("xl/")) return;
  freeze_chart_references(part.root, [](std::string& formula) {
    const std::size_t mark = formula.rfind('!');
    const std::string cells = formula.substr(mark + 1);
    const bool is_range =
        mark != std::string::npos && cells.starts_with('$') &&
        cells.find_first_not_of("$:0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
    formula = "Sheet1!" + cells;
    return !is_range;
  });
}

void freeze_chart_references(Element& chart, const std::function<bool(std::string&)>& is_lost) {
  for_each_element(chart, [&](Element& holder) {
    for (Element& reference : holder.children) {
      Element* formula = reference.find("c:f");
      if (formula == nullptr || !is_lost(formula->text)) continue;
      const bool is_number = reference.name == "c:numRef";
      Element cache = reference.child(is_number ? "c:numCache" : "c:strCache");
      if (const Element& levels = reference.child("c:multiLvlStrCache"))
        cache.children = levels.child("c:lvl").children;
      cache.name = is_number ? "c:numLit" : "c:strLit";
      // A series' name and a title have no list of values.
      if (holder.name == "c:tx") cache = Element(cache.descendant("c:v"));
      reference = std::move(cache);
    }
  });
  for_each_element(chart, [](Element& owner) {
    Element* words = owner.name == "c:ser" ? nullptr : owner.find("c:tx");
    Element* value = words != nullptr ? words->find("c:v") : nullptr;
    if (value == nullptr) return;
    const Element run{"a:r", {}, {{"a:t", {}, {}, value->text}}};
    *value = {"c:rich", {}, {{"a:bodyPr"}, {"a:p", {}, {run}}}};
  });
  chart.sweep();
}

sources::Crop take_crop(Element& holder) {
  const bool is_vml = holder.name == "v:imagedata";
  Element* edges = is_vml ? &holder : holder.find("a:srcRect");
  if (edges == nullptr) return {};
  sources::Crop crop;
  const std::array sides = {std::pair("left", &crop.left), std::pair("top", &crop.top),
                            std::pair("right", &crop.right), std::pair("bottom", &crop.bottom)};
  for (const auto& [side, share] : sides) {
    const std::string key = is_vml ? concat("crop", side) : std::string(1, side[0]);
    const std::string& text = (*edges)[key];
    const double whole = text.ends_with('%')   ? 100
                         : text.ends_with('f') ? 65'536
                         : is_vml              ? 1
                                               : 100'000;
    // A negative crop is a margin, and stays.
    *share = std::clamp(edges->number(key) / whole, 0.0, 1.0);
    if (*share > 0) edges->erase(" " + key + " ");
  }
  return crop;
}

void drop_empty_wrappers(Element& root) {
  for (Element& child : root.children) drop_empty_wrappers(child);
  std::erase_if(root.children, [](Element& child) {
    if (child.is(" dataValidations tableParts x14:dataValidations ")) child.erase(" count ");
    if (has_lost_its_shape(child)) return true;
    if (!child.children.empty()) return false;
    return child.has("uri") ? local_name_of(child) == "ext"
                            : local_name_of(child) == "extLst" ||
                                  child.is(
                                      " mc:AlternateContent c:tx definedNames dataValidations"
                                      " conditionalFormatting tableParts x14:dataValidations"
                                      " x14:conditionalFormattings ");
  });
  // A fallback cannot stand alone.
  for (Element& child : root.children) {
    if (child.name != "mc:AlternateContent" || child.child("mc:Choice")) continue;
    child.unwrap();
    for (Element& fallback : child.children) fallback.unwrap();
  }
  if (std::ranges::count(root.children, Element::kUnwrapped, &Element::name) > 0) root.sweep();
}

}  // namespace hushpage::office
