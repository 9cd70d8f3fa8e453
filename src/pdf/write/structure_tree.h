#pragma once

#include "pdf/write/bookmarks.h"
#include "pdf/write/content.h"

namespace hushpage::pdf {

/// Writes the tags of a document, and the bookmarks of its headings.
class StructureTree {
 public:
  explicit StructureTree(ObjectFile& file)
      : file_(file), root_(file.reserve()), document_(file.reserve()) {}

  /// Has `content` paint the page's elements. Gives the page's entries for them.
  std::string add_page(const NewPage& page, int object, const Affine& to_pdf, PageContent& content);
  /// The first heading.
  std::string title() const { return bookmarks_.first_title(); }
  /// Gives the catalog's entries.
  std::string finish();

 private:
  struct OpenPage;
  std::string add_content(const Element& element, int object, OpenPage& page);
  std::string add(const Element& element, int parent, OpenPage& page);

  ObjectFile& file_;
  const int root_, document_;
  std::string children_;  // Of the document.
  std::string parents_;   // The parent tree's numbers.
  int pages_ = 0;
  int depth_above_headings_ = 0;  // Among the bookmarks.
  Bookmarks bookmarks_;
};

}  // namespace hushpage::pdf
