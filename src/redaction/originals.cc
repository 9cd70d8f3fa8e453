#include "redaction/originals.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "redaction/stand_ins/runs.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

// Whether a word or a number runs on across `at`.
bool is_within_word(std::string_view text, std::size_t at) {
  if (at == 0 || at == text.size() || text.substr(0, at).ends_with("\\n")) return false;
  std::size_t before = at - 1;
  while (before > 0 && at - before < 4 && is_continuation_byte(text[before])) --before;
  const auto joins = [&](std::size_t place) {
    const RunKind kind = run_kind_of(code_point_at(text, place).value);
    return kind == RunKind::letters || kind == RunKind::digits;
  };
  return joins(before) && joins(at);
}

std::string as_ascii_json(const std::string& text) {
  const std::string quoted = nlohmann::json(text).dump(-1, ' ', true);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

Originals::Originals(const Ledger& given) : ledger(given) {
  for (const auto& [name, entry] : ledger.entries) forms_.add_type(entry.type);
  std::map<std::string, std::string> all;
  for (const auto& [stand_in, entry] : ledger.stand_ins) all.emplace(stand_in, entry.original);
  all.insert(ledger.words.begin(), ledger.words.end());
  for (const auto& [stand_in, original] : std::map(all))
    all.emplace(upper_case(stand_in), upper_case(original));
  for (const auto& [stand_in, original] : std::map(all)) {
    all.emplace(sources::escape_json(stand_in), original);
    all.emplace(as_ascii_json(stand_in), original);
  }
  all.erase("");
  stand_ins_.assign(all.begin(), all.end());
}

// The longest.
const std::string* Originals::take_stand_in(TextCursor& cursor) const {
  const std::size_t start = cursor.at;
  if (stand_ins_.empty() || is_within_word(cursor.text(), start)) return nullptr;
  const std::string* original = nullptr;
  std::size_t end = start;
  for (std::span left(stand_ins_); !left.empty(); ++cursor.at) {
    const std::size_t length = cursor.at - start;
    const auto next = static_cast<unsigned char>(cursor.peek());
    if (left.front().first.size() == length) {
      if (!is_within_word(cursor.text(), cursor.at)) {
        original = &left.front().second;
        end = cursor.at;
      }
      left = left.subspan(1);
    }
    if (cursor.at == cursor.text().size()) break;
    left = std::ranges::equal_range(left, next, {}, [&](const auto& entry) {
      return static_cast<unsigned char>(entry.first[length]);
    });
  }
  cursor.at = end;
  return original;
}

Originals::Found Originals::find(std::string_view text, std::size_t start, Reading reading) const {
  Found found{.end = start};
  while (found.end < text.size()) {
    TextCursor cursor(text, found.end);
    const std::string name = forms_.take(cursor, reading.is_json);
    const std::string* original = name.empty() ? take_stand_in(cursor) : nullptr;
    if (cursor.wants_more() && !reading.is_whole) break;
    if (const auto entry = ledger.entries.find(name); entry != ledger.entries.end())
      original = &entry->second.original;
    const Range place{found.end, cursor.at};
    if (original != nullptr) {
      const bool is_in_url = !name.empty() && text[place.begin] == '%';
      found.edits.push_back({place, is_in_url         ? encode_uri_path(*original)
                                    : reading.is_json ? sources::escape_json(*original)
                                                      : *original});
    } else if (!name.empty() && !ledger.reserved.contains(name)) {
      found.unknown.emplace_back(place.begin, name);
    }
    found.end = std::max(place.end, code_point_at(text, place.begin).end);
  }
  return found;
}

}  // namespace hushpage::redaction
