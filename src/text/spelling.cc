#include "text/spelling.h"

#include <algorithm>

#include "text/unicode.h"

namespace hushpage {
namespace {

// Insertions, deletions, changes, and swaps of two neighbours.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i == 0 || j == 0
                       ? i + j
                       : std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string did_you_mean(std::string_view word, const std::vector<std::string>& known) {
  constexpr std::size_t kLongestWord = 64;
  const std::string typed = lower_case(valid_utf8(word.substr(0, kLongestWord)));
  const std::size_t letters = typed.size() - std::min(typed.find_first_not_of('-'), typed.size());
  std::size_t fewest = letters / 3 + 1;
  std::string nearest;
  for (const std::string& name : known) {
    const std::size_t edits = name.starts_with(typed) ? 1 : edits_between(typed, name);
    if (edits > fewest || (edits == fewest && name.size() >= nearest.size())) continue;
    fewest = edits;
    nearest = name;
  }
  return nearest.empty() ? "" : " Did you mean \"" + nearest + "\"?";
}

}  // namespace hushpage
