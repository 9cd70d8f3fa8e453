#include "pdf/write/bookmarks.h"

#include "base/fail.h"
#include "pdf/write/syntax.h"

namespace hushpage::pdf {

int Bookmarks::add(int level, std::string title, std::string destination) {
  while (open_.size() > 1 && items_[open_.back()].level >= level) open_.pop_back();
  items_[open_.back()].children.push_back(items_.size());
  open_.push_back(items_.size());
  items_.push_back({level, std::move(title), std::move(destination)});
  return static_cast<int>(open_.size()) - 1;
}

// Gives the parent's entries for them. A negative count means that they are folded away.
std::string Bookmarks::write_children(ObjectFile& file, const Item& parent, int object,
                                      int count_sign) const {
  if (parent.children.empty()) return "";
  std::vector<int> objects(parent.children.size());
  for (int& child : objects) child = file.reserve();
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Item& item = items_[parent.children[i]];
    file.set(objects[i],
             concat("<</Title", text_string(item.title), "/Dest", item.destination, "/Parent ",
                    reference(object), i > 0 ? "/Prev " + reference(objects[i - 1]) : "",
                    i + 1 < objects.size() ? "/Next " + reference(objects[i + 1]) : "",
                    write_children(file, item, objects[i], -1), ">>"));
  }
  return concat("/First ", reference(objects.front()), "/Last ", reference(objects.back()),
                "/Count ", count_sign * std::ssize(objects));
}

std::string Bookmarks::write(ObjectFile& file) const {
  if (items_.size() == 1) return "";
  const int root = file.reserve();
  file.set(root, "<</Type/Outlines" + write_children(file, items_[0], root, 1) + ">>");
  return "/Outlines " + reference(root);
}

}  // namespace hushpage::pdf
