#pragma once

#include <deque>
#include <functional>
#include <map>

#include "document/document.h"

namespace hushpage::layout {

/// Settles what only several pages can tell: running headers, the levels of headings, and tables
/// that go on. It holds a page back until the two after it have come, or its table has ended.
class PageJoiner {
 public:
  explicit PageJoiner(std::function<void(Page)> take) : take_(std::move(take)) {}

  void add(Page page);
  void finish();

 private:
  /// A block at the top or the bottom of a page.
  struct Edge {
    int page = 0;
    std::string text;
    Box box;
  };

  bool repeats(const Edge& edge) const;
  void settle_margins(Page& page) const;
  void find_title(Page& page);
  void settle_headings(Page& page);
  void settle_next();

  std::function<void(Page)> take_;
  std::deque<Page> waiting_;
  std::vector<Page> settled_;                            // The first has a table that may go on.
  std::deque<Edge> edges_;                               // Of the last few pages.
  std::map<double, int, std::greater<>> heading_sizes_;  // With the least depth of their numbering.
};

}  // namespace hushpage::layout
