#include "pdf/write/copied_objects.h"

#include "pdf/write/syntax.h"

namespace hushpage::pdf {

int CopiedObjects::object_for(std::int64_t id) {
  int& object = objects_[id];
  if (object != 0) return object;
  if (id > 0) wanted_.push_back(id);
  return object = file_.reserve();
}

std::string CopiedObjects::renumbered(const StoredSyntax& syntax) {
  std::string text;
  auto next = syntax.references.begin();
  for (const char byte : syntax.text) {
    if (byte == StoredSyntax::kMark && next != syntax.references.end()) {
      text += reference(object_for(*next++));
    } else {
      text += byte;
    }
  }
  return text;
}

void CopiedObjects::fetch(PageSource& source, bool drops_invisible_text) {
  constexpr std::size_t kObjectsAtOnce = 16;  // Each may be a large image.
  while (!wanted_.empty()) {
    const std::size_t left = wanted_.size() - std::min(wanted_.size(), kObjectsAtOnce);
    const std::vector<std::int64_t> ids(wanted_.begin() + static_cast<std::ptrdiff_t>(left),
                                        wanted_.end());
    wanted_.resize(left);
    const std::vector<StoredObject> stored = source.stored_objects(ids, drops_invisible_text);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const std::string value = renumbered(stored.at(i).value);
      stored[i].is_stream ? file_.set_stream(objects_[ids[i]], value, stored[i].bytes.bytes)
                          : file_.set(objects_[ids[i]], value);
    }
  }
}

}  // namespace hushpage::pdf
