#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "sources/compound/format.h"
#include "sources/office/drawings.h"
#include "sources/office/powerpoint/comments.h"
#include "sources/office/powerpoint/powerpoint.h"

namespace hushpage::office {
namespace {

// From the places of a group's shapes to those of its parent's.
Affine within(const Element& group, const Box& box) {
  const Element& frame = group.child("p:grpSpPr").child("a:xfrm");
  const Element& corner = frame.child("a:chOff");
  const Element& size = frame.child("a:chExt");
  if (size.number("cx") <= 0 || size.number("cy") <= 0) return {};
  return Affine::shift(-corner.number("x"), -corner.number("y"))
      .then(Affine::scale(box.width() / size.number("cx"), box.height() / size.number("cy")))
      .then(Affine::shift(box.left, box.top));
}

void drop_shapes_outside(Element& group, const Affine& to_slide, const Box& slide,
                         sources::Omissions& omissions) {
  for (Element& shape : group.children) {
    const std::optional<Box> own = box_of(shape);
    if (!own || shape.name == "p:grpSpPr") continue;
    const Box box = to_slide.bounds(*own);
    const Element& frame = shape.descendant("a:xfrm");
    const bool is_turned = frame.number("rot") != 0;
    const double reach = is_turned ? std::max(box.width(), box.height()) / 2 : 0;
    // A line has no width, and may lie on the slide's edge.
    const auto is_beyond = [&](double gap, double size) {
      return gap > reach || (gap == reach && size > 0);
    };
    if (is_beyond(slide.left - box.right, box.width()) ||
        is_beyond(box.left - slide.right, box.width()) ||
        is_beyond(slide.top - box.bottom, box.height()) ||
        is_beyond(box.top - slide.bottom, box.height())) {
      omissions.count(Hidden::shape);
      shape.remove();
    } else if (shape.name == "p:grpSp" && !is_turned && !frame.is_true("flipH") &&
               !frame.is_true("flipV")) {
      drop_shapes_outside(shape, within(shape, *own).then(to_slide), slide, omissions);
    }
  }
}

// PowerPoint calls a file damaged if it animates what is not there.
void drop_broken_animation(Element& slide) {
  Element* timing = slide.find("p:timing");
  if (timing == nullptr) return;
  std::set<std::string> shapes;
  for_each_element(slide, [&](const Element& element) {
    if (element.name == "p:cNvPr") shapes.insert(element["id"]);
  });
  bool is_broken = false;
  for_each_element(*timing, [&](const Element& element) {
    is_broken = is_broken || element.is(" p:video p:audio p:cmd p:oleChartEl p:bldOleChart ") ||
                (element.has("spid") && !shapes.contains(element["spid"]));
  });
  if (is_broken) timing->remove();
}

bool has_spoken_text(const Element& notes) {
  return std::ranges::any_of(notes.descendant("p:spTree").children, [](const Element& shape) {
    return shape.descendant("a:r") && shape.descendant("p:ph")["type"] != "sldNum";
  });
}

class PowerPoint final : public Application {
 public:
  PowerPoint(const Package& package, sources::Editor& editor)
      : package_(package), editor_(editor) {}

  std::string_view folder() const override { return "ppt"; }

  void read(OpenPart& part) override {
    Element& root = part.root = package_.xml(part.old_name);
    sources::Omissions& omissions = editor_.omissions;
    if (root.name == "p:sld" && is_hidden_slide(root)) {
      omissions.count(Hidden::slide);
      return root.remove();
    }
    if (const Element& size = root.child("p:sldSz"))
      slide_ = {0, 0, size.number("cx"), size.number("cy")};
    if (root.name == "p:presentation") number_slides(part);
    if (root.name == "p:sld") part.area = slide_areas_[part.old_name];
    if (root.name == "p:presentationPr") root.children.clear();
    if (root.name == "p:notes" && has_spoken_text(root))
      omissions.flags.insert(FlagReason::speaker_notes);
    const std::string comments = target_of(part.old_relations, "comments");
    if (!editor_.keeps_comments || has_newer_comments(package_, comments)) {
      omissions.count(Hidden::comment, count_comments(package_, comments));
      std::erase_if(part.old_relations,
                    [](const auto& one) { return one.second.type == "comments"; });
    }
    for_each_element(root, [&](Element& element) {
      if (element.name == "p:spTree" && root.is(" p:sld p:sldLayout p:sldMaster ") &&
          slide_.area() > 0)
        drop_shapes_outside(element, {}, slide_, omissions);
      if (element.is(" p:custDataLst p:custShowLst p:embeddedFontLst p:modifyVerifier p:photoAlbum"
                     " p:smartTags p:controls p14:creationId p14:modId "))
        element.remove();
      if (element.name == "p:cm") element.erase(" dt ");
      if (element.name != "p:cmAuthor") return;
      element.set("name", "Author");
      element.set("initials", "A");
    });
    root.sweep();
  }

  void edit_names(OpenPart& part) override {
    drop_broken_animation(part.root);
    Element* slides = part.root.find("p:sldIdLst");
    if (slides == nullptr) return;
    std::set<std::string> kept;
    for (const Element& slide : slides->children) {
      if (!part.link(slide["r:id"]).empty()) kept.insert(slide["id"]);
    }
    for_each_element(part.root, [&](Element& element) {
      if (element.name == "p14:sldId" && !kept.contains(element["id"])) element.remove();
    });
  }

 private:
  // As the result has them. A link may lead to a slide before the list does.
  void number_slides(const OpenPart& presentation) {
    for (const Element& id : presentation.root.child("p:sldIdLst").children) {
      const auto relation = presentation.old_relations.find(id["r:id"]);
      if (relation == presentation.old_relations.end()) continue;
      const std::string& name = relation->second.target;
      sources::fault_in([&] {
        if (!is_hidden_slide(package_.xml(name)))
          slide_areas_.emplace(name, concat("slide ", slide_areas_.size() + 1));
      });
    }
  }

  const Package& package_;
  sources::Editor& editor_;
  Box slide_;
  std::map<std::string, std::string> slide_areas_;  // By the names of their parts.
};

}  // namespace

void rebuild_powerpoint(const sources::File& file, sources::Editor& editor,
                        const sources::Write& write) {
  const Package package(file.input);
  PowerPoint application(package, editor);
  NewPackage(package, application, editor).write(write);
}

}  // namespace hushpage::office
