#include "readers/alignment.h"

#include <edlib.h>

#include <map>

namespace hushpage {

std::vector<Stretch> align(std::span<const std::string> first,
                           std::span<const std::string> second) {
  if (first.empty() && second.empty()) return {};
  if (first.empty() || second.empty()) return {{{0, first.size()}, {0, second.size()}}};
  // edlib aligns bytes, so some items share one. Those are told apart below.
  std::map<std::string_view, char> symbols;
  const auto spell = [&](std::span<const std::string> items) {
    std::string spelt;
    for (const std::string& item : items)
      spelt += symbols.emplace(item, static_cast<char>(symbols.size() % 251)).first->second;
    return spelt;
  };
  const std::string query = spell(first);
  const std::string target = spell(second);
  const EdlibAlignResult result = edlibAlign(
      query.data(), static_cast<int>(query.size()), target.data(), static_cast<int>(target.size()),
      edlibNewAlignConfig(-1, EDLIB_MODE_NW, EDLIB_TASK_PATH, nullptr, 0));
  const std::vector<unsigned char> edits(result.alignment,
                                         result.alignment + result.alignmentLength);
  edlibFreeAlignResult(result);

  std::vector<Stretch> stretches;
  std::size_t i = 0;
  std::size_t j = 0;
  for (const unsigned char edit : edits) {
    const bool is_equal = edit == EDLIB_EDOP_MATCH && first[i] == second[j];
    if (is_equal || stretches.empty() || stretches.back().is_equal)
      stretches.push_back({{i, i}, {j, j}, is_equal});
    stretches.back().first.end = i += edit == EDLIB_EDOP_DELETE ? 0 : 1;
    stretches.back().second.end = j += edit == EDLIB_EDOP_INSERT ? 0 : 1;
  }
  return stretches;
}

}  // namespace hushpage
