#pragma once

#include <map>

#include "image/page_source.h"
#include "pdf/write/object_file.h"

namespace hushpage::pdf {

/// Takes over what copied pages refer to, each object once, and gives it new numbers.
class CopiedObjects {
 public:
  explicit CopiedObjects(ObjectFile& file) : file_(file) {}

  /// The object of a page, by its number in the source. Links may refer to it before it comes.
  int page(int number) { return object_for(-number); }
  /// With the new numbers. The objects follow with `fetch`.
  std::string renumbered(const StoredSyntax& syntax);
  /// Writes the objects that have been referred to so far, and all that they refer to.
  void fetch(PageSource& source, bool drops_invisible_text);

 private:
  int object_for(std::int64_t id);

  ObjectFile& file_;
  std::map<std::int64_t, int> objects_;
  std::vector<std::int64_t> wanted_;
};

}  // namespace hushpage::pdf
