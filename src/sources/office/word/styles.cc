#include "sources/office/word/styles.h"

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hushpage::office {

WordStyles::WordStyles(Element part) : part_(std::make_unique<Element>(std::move(part))) {
  for (const Element& style : part_->children) {
    if (style.name != "w:style") continue;
    by_id_[style["w:styleId"]] = &style;
    if (style["w:type"] == "paragraph" && style.is_true("w:default"))
      default_id_ = style["w:styleId"];
  }
}

std::vector<const Element*> WordStyles::chain_of(const std::string& id) const {
  constexpr std::size_t kLongest = 16;  // A style may be based on itself.
  std::vector<const Element*> chain;
  for (auto style = by_id_.find(id); style != by_id_.end() && chain.size() < kLongest;
       style = by_id_.find(style->second->child("w:basedOn")["w:val"]))
    chain.push_back(style->second);
  return chain;
}

const std::string& WordStyles::style_id_of(const Element& paragraph) const {
  const Element& own = paragraph.child("w:pPr").child("w:pStyle");
  return own ? own["w:val"] : default_id_;
}

std::vector<const Element*> WordStyles::styles_of(const Element& paragraph) const {
  return chain_of(style_id_of(paragraph));
}

const Element& WordStyles::inherited(const std::string& id, const char* group,
                                     std::string_view property) const {
  for (const Element* style : chain_of(id)) {
    if (const Element& found = style->child(group).child(property)) return found;
  }
  return part_->child("");
}

const Element& WordStyles::of_paragraph(const Element& paragraph, std::string_view property) const {
  const Element& own = paragraph.child("w:pPr").child(property);
  return own ? own : inherited(style_id_of(paragraph), "w:pPr", property);
}

const Element& WordStyles::of_run(const Element& run, const Element& paragraph,
                                  std::string_view property) const {
  const Element& own = run.child("w:rPr");
  if (const Element& found = own.child(property)) return found;
  for (const std::string* id : {&own.child("w:rStyle")["w:val"], &style_id_of(paragraph)}) {
    if (const Element& found = inherited(*id, "w:rPr", property)) return found;
  }
  return part_->child("w:docDefaults").child("w:rPrDefault").child("w:rPr").child(property);
}

bool is_on(const Element& property) {
  const std::string& value = property["w:val"];
  return property && value != "0" && value != "false" && value != "off" && value != "none";
}

}  // namespace hushpage::office
