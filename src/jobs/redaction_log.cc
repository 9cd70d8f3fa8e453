#include "jobs/redaction_log.h"

#include "base/fail.h"
#include "text/unicode.h"

namespace hushpage {
namespace {

// A spreadsheet would run a cell that starts as a formula does.
std::string cell_of(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::string_view start = trim(text).substr(0, 1);
  if (start.find_first_of("=+-@") != std::string_view::npos) text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string describe(const sources::Edits::Place& place) {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + part; };
  for (const std::size_t number : place.nested) add(concat("inner file ", number));
  const auto& [area, row, column] = place.location;
  if (!area.empty()) add(area);
  if (place.line > 0) add(concat("line ", place.line));
  if (column > 0 && row > 0) add(concat("cell ", column_name(column), row));
  if (column > 0 && row == 0) add("column " + column_name(column));
  if (column == 0 && row > 0) add(concat("row ", row));
  return text;
}

// What a person put in a file, and not its workings, such as formulas and metadata.
bool is_content(Hidden hidden) {
  return kind_of(hidden).is_flagged || hidden == Hidden::comment ||
         hidden == Hidden::tracked_change;
}

}  // namespace

void RedactionLog::add(const JobFile& file, const sources::Finding& finding,
                       const std::string& reason, const sources::Edits::Place& place) {
  Range& rows = places_.try_emplace(&file, Range{rows_.size()}).first->second;
  const std::string type = finding.rule != sources::Rule::withheld ? policy_[finding.type].type
                           : finding.page > 0                      ? "withheld page"
                                                                   : "withheld file";
  rows_.append(concat(place.nested.empty() ? finding.page : 0, ' ',
                      finding.page > 0 ? concat(finding.page) : "", ',', cell_of(describe(place)),
                      ',', type, ',', cell_of(reason), ',',
                      finding.is_reviewed ? "reviewer" : "rule", '\n'));
  rows.end = rows_.size();
}

void RedactionLog::write(std::span<const JobFile> files, const BatesNumber& bates,
                         sources::Result& result) const {
  // By its byte order mark, Excel knows UTF-8.
  result.write(
      "\xEF\xBB\xBF"
      "file,page,place,type,reason,decided_by,bates\r\n");
  for (const JobFile& file : files) {
    // Of a file that was not read, nobody knows whom its name names.
    if (file.outcome.error) {
      result.write(concat("file ", &file - files.data() + 1, " of ", files.size(),
                          ",,,not released,it could not be redacted,rule,\r\n"));
      continue;
    }
    const std::string name = cell_of(valid_utf8(file.result_name()));
    for (const auto& [hidden, count] : file.outcome.hidden) {
      if (!is_content(hidden)) continue;
      result.write(concat(name, ",,", hushpage::describe(HiddenCounts{{hidden, count}}),
                          ",hidden,it is outside the visible content,rule,",
                          cell_of(bates(file, 1)), "\r\n"));
    }
    const auto found = places_.find(&file);
    if (found == places_.end()) continue;
    rows_.for_each_line(found->second.begin, found->second.end, [&](std::string_view row) {
      const std::size_t space = row.find(' ');
      const int page = std::stoi(std::string(row.substr(0, space)));
      result.write(concat(name, ',', row.substr(space + 1), ',',
                          cell_of(bates(file, std::max(page, 1))), "\r\n"));
    });
  }
}

}  // namespace hushpage
