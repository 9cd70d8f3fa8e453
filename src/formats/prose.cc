#include "formats/prose.h"

#include <map>
#include <set>

#include "base/fail.h"
#include "formats/labels.h"
#include "text/unicode.h"

namespace hushpage {

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (!part.empty()) joined.append(joined.empty() ? "" : separator).append(part);
  }
  return joined;
}

std::string plain_text_of(const Block& block) {
  return block.style.strikethrough ? concat("[struck out: ", block.text, "]") : block.text;
}

std::vector<std::string> field_lines(const std::vector<Field>& fields) {
  std::map<int, const Field*> by_id;
  for (const Field& field : fields) by_id.emplace(field.id, &field);
  const auto values_of = [&](const Field& field) {
    std::vector<const Field*> values;
    for (const int id : field.links) {
      const auto found = by_id.find(id);
      if (found != by_id.end() && !found->second->is_key && found->second != &field) {
        values.push_back(found->second);
      }
    }
    return values;
  };
  std::set<const Field*> linked;
  for (const Field& field : fields) {
    for (const Field* value : values_of(field)) linked.insert(value);
  }

  std::vector<std::string> lines;
  for (const Field& field : fields) {
    std::vector<std::string> values;
    for (const Field* value : values_of(field)) values.push_back(value->text);
    if (values.empty() && linked.contains(&field)) continue;
    lines.push_back(join({field.text, join(values, "; ")}, field.text.ends_with(':') ? " " : ": "));
  }
  return lines;
}

std::string list_marker(const Block& list, std::size_t index) {
  const std::string& marker = list.children[index].marker;
  if (marker.empty()) return list.children.front().is_numbered ? concat(index + 1, ".") : "-";
  const bool is_number = marker.size() > 1 && marker.back() == '.' &&
                         marker.find_first_not_of("0123456789") == marker.size() - 1;
  if (is_number || marker == "-" || marker == "*" || marker == "+") return marker;
  return has_letter_or_digit(marker) ? "- " + marker : "-";
}

bool is_safe_link(std::string_view link) {
  const std::size_t colon = link.find(':');
  return colon == std::string_view::npos || link.starts_with("http:") ||
         link.starts_with("https:") || link.starts_with("mailto:");
}

std::string incomplete_page_ending(PageStatus status) {
  return concat(" is incomplete: ", name_of(status), " -->");
}

std::string incomplete_page_comment(const PageReport& report) {
  if (report.status == PageStatus::complete) return "";
  return concat("<!-- page ", report.number, incomplete_page_ending(report.status));
}

}  // namespace hushpage
