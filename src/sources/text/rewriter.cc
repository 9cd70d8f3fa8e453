#include "sources/text/rewriter.h"

#include <algorithm>
#include <span>

#include "base/digest.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

// A change to the raw text.
struct Change {
  std::size_t edit;
  Range raw;
  std::string text;
};

// "[PERSON_1]: Hello" would define a link, and vanish when it is shown.
bool would_link(std::string_view text, std::string_view before, std::string_view after) {
  return text.starts_with('[') && !after.empty() &&
         (after[0] == '(' ||
          (after[0] == ':' && trim(before.substr(before.rfind('\n') + 1)).empty()));
}

// A number or a bare cell that can no longer stand without quotes is written again whole.
bool needs_quotes(const Piece& piece, const Value& value, std::span<const Edit> edits) {
  const auto adds_separator = [&](const Edit& edit) {
    return std::ranges::any_of(std::string_view(",;|\t\"\r\n"), [&](char byte) {
      return edit.text.find(byte) != std::string::npos &&
             edit.place.in(piece.passage.text).find(byte) == std::string_view::npos;
    });
  };
  return value.quoting == Quoting::json_number ||
         (value.quoting == Quoting::csv_bare && std::ranges::any_of(edits, adds_separator));
}

std::string quoted_whole(const Piece& piece, const Value& value, std::span<const Edit> edits) {
  std::string text;
  std::size_t at = value.text.begin;
  for (const Edit& edit : edits) {
    text.append(Range{at, edit.place.begin}.in(piece.passage.text)).append(edit.text);
    at = edit.place.end;
  }
  text += Range{at, value.text.end}.in(piece.passage.text);
  return '"' +
         (value.quoting == Quoting::json_number ? escape_json(text)
                                                : replace_all(text, "\"", "\"\"")) +
         '"';
}

std::vector<Change> changes_of(const Piece& piece, const std::vector<Edit>& edits) {
  std::vector<Change> changes;
  for (std::size_t first = 0, end = 0; first < edits.size(); first = end) {
    const Value& value = piece.value_at(edits[first].place.begin);
    for (++end; end < edits.size() && edits[end].place.begin < value.text.end;) ++end;
    if (const std::span own(&edits[first], end - first); needs_quotes(piece, value, own)) {
      changes.push_back({first, piece.to_raw(value.text), quoted_whole(piece, value, own)});
      continue;
    }
    for (std::size_t i = first; i < end; ++i) {
      Change& change = changes.emplace_back(Change{i, piece.to_raw(edits[i].place), edits[i].text});
      if (value.quoting == Quoting::json_string) change.text = escape_json(change.text);
      if (value.quoting == Quoting::csv_quoted)
        change.text = replace_all(change.text, "\"", "\"\"");
      const std::string_view raw = piece.raw;
      if (value.quoting == Quoting::markdown &&
          would_link(change.text, raw.substr(0, change.raw.begin), raw.substr(change.raw.end))) {
        change.text.insert(0, "\\");
      }
    }
  }
  return changes;
}

}  // namespace

std::string escape_json(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') {
      escaped += {'\\', byte};
    } else if (byte == '\n') {
      escaped += "\\n";
    } else if (static_cast<unsigned char>(byte) < ' ') {
      escaped += "\\u00" + to_hex({&byte, 1});
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

std::string Rewriter::rewrite(const Piece& piece, const std::vector<Edit>& edits,
                              const OnChange& on_change) {
  std::string output;
  std::size_t at = piece.raw_body.begin + overhang_;
  for (const Change& change : changes_of(piece, edits)) {
    if (change.raw.end <= at) continue;
    // The piece before saw only a part of this value, or none; the rest goes now.
    const Range old{std::max(change.raw.begin, at), change.raw.end};
    output += Range{at, old.begin}.in(piece.raw);
    const std::size_t start = written_ + output.size();
    output += change.text;
    if (on_change) on_change(change.edit, old.in(piece.raw), {start, start + change.text.size()});
    at = old.end;
  }
  overhang_ = at - std::min(at, piece.raw_body.end);
  if (at < piece.raw_body.end) output += Range{at, piece.raw_body.end}.in(piece.raw);
  written_ += output.size();
  return output;
}

}  // namespace hushpage::sources
