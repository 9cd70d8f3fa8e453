#include "cli/summary.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/fail.h"
#include "text/printable.h"

namespace hushpage::cli {
namespace {

using Row = std::array<std::string, 8>;

// A result's name may differ from its input's, so each is shown. Further ones get rows of their
// own.
void add_rows(const FileOutcome& outcome, std::vector<Row>& rows) {
  std::vector<std::filesystem::path> results = outcome.written;
  if (!outcome.error) results.insert(results.end(), outcome.kept.begin(), outcome.kept.end());
  const bool is_new = !outcome.error && !outcome.skipped;
  const char* no_flags = is_new ? "no" : "-";
  rows.push_back({printable(outcome.input.string()),
                  results.empty() ? "-" : printable(results.front().string()), verdict_of(outcome),
                  is_new && outcome.pages > 0 ? concat(outcome.pages) : "-",
                  is_new ? concat(outcome.values) : "-", outcome.is_verified ? "yes" : "-",
                  outcome.flags.empty() ? no_flags : describe_flags(outcome.flags),
                  is_new ? describe(outcome.hidden) : ""});
  for (std::size_t i = 1; i < results.size(); ++i)
    rows.push_back({"", printable(results[i].string())});
}

std::size_t width_of(const std::string& text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace

std::string describe_flags(const std::vector<ReviewFlag>& flags) {
  constexpr std::size_t kMostListed = 6;
  std::map<FlagReason, std::vector<ReviewFlag>> by_reason;
  for (const ReviewFlag& flag : flags) by_reason[flag.reason].push_back(flag);
  std::string text;
  for (const auto& [reason, alike] : by_reason) {
    text += concat(text.empty() ? "" : "; ", kind_of(reason).words);
    std::vector<std::uint64_t> numbers;
    for (const ReviewFlag& flag : alike) {
      if (flag.page > 0 || flag.line > 0)
        numbers.push_back(flag.page > 0 ? static_cast<std::uint64_t>(flag.page) : flag.line);
    }
    if (numbers.empty()) continue;
    text += concat(alike.back().page > 0 ? " (page" : " (line", numbers.size() == 1 ? " " : "s ");
    for (std::size_t i = 0; i < std::min(numbers.size(), kMostListed); ++i)
      text += concat(i > 0 ? ", " : "", numbers[i]);
    text += numbers.size() > kMostListed ? concat(" and ", numbers.size() - kMostListed, " more)")
                                         : ")";
  }
  return text;
}

std::string summary_of(const std::vector<FileOutcome>& outcomes) {
  std::vector<Row> rows = {
      {"file", "result", "verdict", "pages", "removed", "found is gone", "a person should look"}};
  for (const FileOutcome& outcome : outcomes) add_rows(outcome, rows);
  if (std::ranges::any_of(rows, [](const Row& row) { return !row.back().empty(); }))
    rows[0].back() = "hidden and removed";
  for (std::size_t column = 0; column + 1 < rows[0].size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, width_of(row[column]));
    for (Row& row : rows) row[column].append(width + 2 - width_of(row[column]), ' ');
  }
  std::string table;
  for (const Row& row : rows) {
    for (const std::string& cell : row) table += cell;
    table.replace(table.find_last_not_of(' ') + 1, std::string::npos, "\n");
  }
  return table;
}

}  // namespace hushpage::cli
