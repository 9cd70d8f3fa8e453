#pragma once

// From a page's blocks to the structure tree of a PDF.

#include <map>

#include "pdf/write/new_page.h"
#include "sources/pages/bars.h"
#include "sources/pages/page_json.h"

namespace hushpage::pages {

/// What only the whole document tells of a page's blocks: headings' levels and running headers.
class BlockRoles {
 public:
  explicit BlockRoles(const PageStore& pages);
  void apply(Page& page) const;

 private:
  struct Role {
    Box box;
    BlockKind kind;
    int level;
    bool is_furniture;
  };
  std::multimap<int, Role> roles_;  // By page.
};

/// What a new page holds, before it has an order.
struct PageContents {
  /// By the ids of the record's words. One that is not to be written has none.
  std::vector<std::optional<pdf::NewWord>> words;
  std::vector<std::optional<std::size_t>> takers;  ///< As in Cover; empty if nothing is removed.
  std::vector<pdf::Element> removals;              ///< Each with its bars.
  std::vector<pdf::NewWord> pictured_words;        ///< They are only told, as what a figure shows.
};

/// Sets the page's elements and its language. Each word and bar is in one element.
void add_structure(const Page& blocks, PageContents contents, pdf::NewPage& page);

}  // namespace hushpage::pages
