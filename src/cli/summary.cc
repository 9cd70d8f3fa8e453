#include "cli/summary.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/fail.h"
#include "text/printable.h"

namespace hushpage::cli {
namespace {

using Row = std::array<std::string, 6>;

Row row_of(const FileOutcome& outcome) {
  Row row = {printable(outcome.input.filename().string()), verdict_of(outcome), "-", "-", "-", "-"};
  if (outcome.error || outcome.skipped) return row;
  row[3] = concat(outcome.values);
  if (outcome.pages == 0) return row;
  row[2] = concat(outcome.pages);
  row[4] = outcome.is_verified ? "yes" : "no";
  row[5] = outcome.flags.empty() ? "no" : describe_flags(outcome.flags);
  return row;
}

std::size_t width_of(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace

std::string describe_flags(const std::vector<ReviewFlag>& flags) {
  constexpr std::size_t kMostListed = 6;
  std::map<std::string, std::vector<int>> pages;
  for (const ReviewFlag& flag : flags) pages[kind_of(flag.reason).words].push_back(flag.page);
  std::string text;
  for (const auto& [reason, numbers] : pages) {
    text += concat(text.empty() ? "" : "; ", reason);
    if (numbers.front() == 0) continue;
    text += numbers.size() == 1 ? " (page " : " (pages ";
    for (std::size_t i = 0; i < std::min(numbers.size(), kMostListed); ++i)
      text += concat(i > 0 ? ", " : "", numbers[i]);
    text += numbers.size() > kMostListed ? concat(" and ", numbers.size() - kMostListed, " more)")
                                         : ")";
  }
  return text;
}

std::string summary_of(const std::vector<FileOutcome>& outcomes) {
  std::vector<Row> rows = {
      {"file", "verdict", "pages", "removed", "found is gone", "a person should look"}};
  for (const FileOutcome& outcome : outcomes) rows.push_back(row_of(outcome));
  for (std::size_t column = 0; column + 1 < rows[0].size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, width_of(row[column]));
    for (Row& row : rows) row[column].append(width + 2 - width_of(row[column]), ' ');
  }
  std::string table;
  for (const Row& row : rows) {
    for (const std::string& cell : row) table += cell;
    table += '\n';
  }
  return table;
}

}  // namespace hushpage::cli
