#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hushpage {

/// A user's choice of pages, such as "1-3,7,10-". An empty one takes them all.
class PageSelection {
 public:
  explicit PageSelection(std::string_view spelling);

  /// The chosen page numbers of a file, rising. A range may run past the end, but not start there.
  std::vector<int> pages_of(int page_count) const;

 private:
  std::vector<std::pair<int, int>> ranges_;
};

/// The shortest spelling of rising page numbers.
std::string spell_pages(std::span<const int> pages);

}  // namespace hushpage
