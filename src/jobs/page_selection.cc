#include "jobs/page_selection.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

constexpr int kLastPage = std::numeric_limits<int>::max();

// 0 if it is not a page number.
int parse_page(std::string_view text) {
  text = trim(text);
  int page = 0;
  return std::from_chars(text.begin(), text.end(), page).ptr == text.end() ? std::max(page, 0) : 0;
}

}  // namespace

PageSelection::PageSelection(std::string_view spelling) {
  if (spelling.empty()) return;
  std::istringstream parts(std::string(spelling) + ",");
  for (std::string part; std::getline(parts, part, ',');) {
    const std::size_t dash = part.find('-');
    const std::string end = dash == std::string::npos ? part : part.substr(dash + 1);
    const int first = parse_page(part.substr(0, dash));
    const int last = trim(end).empty() ? kLastPage : parse_page(end);
    if (first == 0 || last < first) {
      fail(ErrorCode::usage, "cannot read the pages \"", spelling,
           "\". Pages count from 1, as in 1-3,7,10-");
    }
    ranges_.emplace_back(first, last);
  }
}

std::vector<int> PageSelection::pages_of(int page_count) const {
  for (const auto& [first, last] : ranges_) {
    if (first > page_count)
      fail(ErrorCode::usage, "there is no page ", first, ": its last page is ", page_count);
  }
  std::vector<int> pages;
  for (int page = 1; page <= page_count; ++page) {
    const auto holds = [page](const auto& range) {
      return range.first <= page && page <= range.second;
    };
    if (ranges_.empty() || std::ranges::any_of(ranges_, holds)) pages.push_back(page);
  }
  return pages;
}

std::string spell_pages(std::span<const int> pages) {
  std::string spelling;
  for (std::size_t first = 0, last = 0; first < pages.size(); first = ++last) {
    while (last + 1 < pages.size() && pages[last + 1] == pages[last] + 1) ++last;
    spelling +=
        concat(first > 0 ? "," : "", pages[first], last > first ? concat("-", pages[last]) : "");
  }
  return spelling;
}

}  // namespace hushpage
