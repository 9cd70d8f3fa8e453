#pragma once

#include "pdf/write/object_file.h"

namespace hushpage::pdf {

class Bookmarks {
 public:
  /// Gives its depth, from 1. A level that the document skips adds none.
  int add(int level, std::string title, std::string destination);
  /// Empty if there is none.
  std::string first_title() const { return items_.size() > 1 ? items_[1].title : ""; }
  /// Gives the catalog's entry for them.
  std::string write(ObjectFile& file) const;

 private:
  struct Item {
    int level = 0;
    std::string title, destination;
    std::vector<std::size_t> children;
  };

  std::string write_children(ObjectFile& file, const Item& parent, int object,
                             int count_sign) const;

  std::vector<Item> items_{1};        // The first is the root.
  std::vector<std::size_t> open_{0};  // The last item and those above it.
};

}  // namespace hushpage::pdf
