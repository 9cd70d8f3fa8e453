#include "pdf/write/structure_tree.h"

#include "base/fail.h"
#include "pdf/write/syntax.h"

namespace hushpage::pdf {
namespace {

void paint_artifact(const Element& element, PageContent& content) {
  content.add(element, true);
  for (const Element& child : element.children) paint_artifact(child, content);
}

std::optional<Point> start_of(const Element& element) {
  if (!element.words.empty()) return element.words[0].place[0];
  if (!element.areas.empty()) return element.areas[0].outline[0];
  return element.children.empty() ? std::nullopt : start_of(element.children[0]);
}

std::string own_words_of(const Element& element) {
  std::string text;
  for (const Element& child : element.children) {
    for (const NewWord& word : child.words) text += (text.empty() ? "" : " ") + word.text;
  }
  return text;
}

}  // namespace

struct StructureTree::OpenPage {
  const NewPage& page;
  int object;
  const Affine& to_pdf;
  PageContent& content;
  std::vector<int> owners;  // For each marked-content id, its element.
};

// Gives the kids of `object`.
std::string StructureTree::add_content(const Element& element, int object, OpenPage& page) {
  std::string kids;
  for (const int id : page.content.add(element, false)) {
    page.owners.push_back(object);
    kids += std::to_string(id) + ' ';
  }
  for (const Element& child : element.children)
    kids += child.role.empty() ? add_content(child, object, page) : add(child, object, page);
  return kids;
}

std::string StructureTree::add(const Element& element, int parent, OpenPage& page) {
  constexpr int kDeepestHeading = 6;
  if (element.role == Element::kArtifact) {
    paint_artifact(element, page.content);
    return "";
  }
  const int object = file_.reserve();
  std::string role = element.role;
  if (role == "H") {
    const std::string place = numbers(page.to_pdf(start_of(element).value_or(Point())));
    const int depth = bookmarks_.add(element.level, element.title,
                                     concat('[', reference(page.object), "/XYZ ", place, " null]"));
    role += std::to_string(std::min(depth - depth_above_headings_, kDeepestHeading));
  }
  const std::string kids = add_content(element, object, page);
  std::string entries = concat("<</S/", role, "/P ", reference(parent), "/Pg ",
                               reference(page.object), "/K[", kids, ']');
  const auto add_text = [&](const char* key, const std::string& text) {
    if (!text.empty()) entries += key + text_string(text);
  };
  // A copied page may show its words from a form, or together with another element's.
  add_text("/ActualText", kids.empty() && element.actual_text.empty() ? own_words_of(element)
                                                                      : element.actual_text);
  add_text("/Alt", element.description);
  add_text("/T", element.areas.empty() ? "" : element.actual_text);
  add_text("/Lang", parent == document_ ? page.page.language : "");
  if (!element.attributes.empty()) entries += "/A<<" + element.attributes + ">>";
  return reference(file_.set(object, entries + ">>")) + ' ';
}

std::string StructureTree::add_page(const NewPage& page, int object, const Affine& to_pdf,
                                    PageContent& content) {
  if (!page.bookmark.empty()) {
    bookmarks_.add(-1, page.bookmark, "[" + reference(object) + "/Fit]");
    depth_above_headings_ = 1;
  }
  OpenPage open{page, object, to_pdf, content};
  for (const Element& element : page.elements) children_ += add(element, document_, open);
  std::string owners;
  for (const int owner : open.owners) owners += reference(owner) + ' ';
  parents_ += concat(pages_, ' ', reference(file_.add("[" + owners + "]")), ' ');
  return concat("/Tabs/S/StructParents ", pages_++);
}

std::string StructureTree::finish() {
  file_.set(document_, concat("<</S/Document/P ", reference(root_), "/K[", children_, "]>>"));
  const int parents = file_.add("<</Nums[" + parents_ + "]>>");
  file_.set(root_, concat("<</Type/StructTreeRoot/K ", reference(document_), "/ParentTree ",
                          reference(parents), "/ParentTreeNextKey ", pages_, ">>"));
  return "/MarkInfo<</Marked true>>/StructTreeRoot " + reference(root_) + bookmarks_.write(file_);
}

}  // namespace hushpage::pdf
