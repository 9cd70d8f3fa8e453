#include "sources/text/rewriter.h"

#include <algorithm>

#include "text/unicode.h"

namespace hushpage::sources {

namespace {

// As the file must hold it within a scope, and within all those around that.
std::string escape_within(const Piece& piece, std::size_t scope, std::string text) {
  for (; scope != Scope::kNone; scope = piece.scopes[scope].parent)
    text = escape(text, piece.scopes[scope].quoting);
  return text;
}

// "[PERSON_1]: Hello" would define a link, and vanish when it is shown.
bool would_link(const Piece& piece, std::size_t scope, Range raw) {
  while (scope != Scope::kNone && (piece.scopes[scope].quoting == Quoting::none ||
                                   piece.scopes[scope].quoting == Quoting::xml_text))
    scope = piece.scopes[scope].parent;
  if (scope == Scope::kNone || piece.scopes[scope].quoting != Quoting::markdown) return false;
  const std::string_view before = std::string_view(piece.raw).substr(0, raw.begin);
  const std::string_view after = std::string_view(piece.raw).substr(raw.end);
  const std::size_t last = before.find_last_not_of(" \t>");
  return after.starts_with('(') ||
         (after.starts_with(':') && (last == std::string_view::npos || before[last] == '\n'));
}

// A placeholder's brackets must not become a part of the syntax around it.
std::string replacement_at(const Piece& piece, std::size_t scope, Range raw, std::string text) {
  if (text.starts_with('[') && would_link(piece, scope, raw)) text.insert(0, "\\");
  const Quoting quoting = scope == Scope::kNone ? Quoting::none : piece.scopes[scope].quoting;
  if ((quoting == Quoting::xml_text || quoting == Quoting::cdata) && text.ends_with(']') &&
      std::string_view(piece.raw).substr(raw.end).starts_with("]>"))
    text += ' ';
  return escape_within(piece, scope, std::move(text));
}

bool is_number_or_key(const Scope& scope) {
  return scope.quoting == Quoting::json_number || scope.object != 0;
}

bool is_cell(const Scope& scope) {
  return scope.quoting == Quoting::csv_bare || scope.quoting == Quoting::csv_quoted;
}

bool starts_formula(std::string_view cell) {
  return !cell.empty() && std::string_view("=+-@").find(cell.front()) != std::string_view::npos;
}

bool adds_separator(std::string_view old_text, std::string_view text) {
  return text.starts_with('"') ||
         std::ranges::any_of(std::string_view(",;|\t\r\n"), [&](char byte) {
           return std::ranges::count(text, byte) > std::ranges::count(old_text, byte);
         });
}

}  // namespace

std::string escape_json(std::string_view text) { return escape(text, Quoting::json_string); }

// `changes` lie within `scope`. Where they alone would make it something else, they become one
// change of the whole: a number or a bare cell gets quotes, a text must not turn into a formula,
// and a key must not equal another.
void Rewriter::guard_scope(const Piece& piece, const Scope& scope, std::vector<Change>& changes) {
  std::string text;
  std::size_t at = scope.raw.begin;
  for (const Change& change : changes) {
    text.append(Range{at, std::max(at, change.raw.begin)}.in(piece.raw)).append(change.text);
    at = std::max(at, change.raw.end);
  }
  if (at > scope.raw.end) return;
  text += Range{at, scope.raw.end}.in(piece.raw);
  const std::size_t size = text.size();
  const std::string_view old_text = scope.raw.in(piece.raw);
  if (scope.object != 0) {
    Keys& keys = keys_[{scope.depth, scope.object_depth}];
    if (keys.object != scope.object) keys = {scope.object};
    if (const std::size_t count = ++keys.counts[text]; count > 1)
      text += escape_within(piece, scope.parent, " (" + std::to_string(count) + ")");
  } else if (scope.quoting == Quoting::json_number) {
    const std::string quote = escape_within(piece, scope.parent, "\"");
    text = quote + text + quote;
  } else {
    if (starts_formula(text) && !starts_formula(old_text)) text.insert(0, "'");
    if (scope.quoting == Quoting::csv_bare && adds_separator(old_text, text))
      text = '"' + escape(text, Quoting::csv_quoted) + '"';
  }
  if (text.size() != size) changes = {{changes[0].edit, changes[0].scope, scope.raw, text}};
}

void Rewriter::guard_scopes(const Piece& piece, bool (*is_guarded)(const Scope&),
                            std::vector<Change>& changes) {
  const auto guarded_scope = [&](const Change& change) {
    std::size_t index = change.scope;
    while (index != Scope::kNone && !is_guarded(piece.scopes[index]))
      index = piece.scopes[index].parent;
    return index;
  };
  std::vector<Change> guarded;
  std::vector<Change> group;
  guarded.reserve(changes.size());
  for (std::size_t i = 0; i < changes.size();) {
    const std::size_t scope = guarded_scope(changes[i]);
    group.clear();
    while (i < changes.size() && guarded_scope(changes[i]) == scope)
      group.push_back(std::move(changes[i++]));
    if (scope != Scope::kNone) guard_scope(piece, piece.scopes[scope], group);
    std::ranges::move(group, std::back_inserter(guarded));
  }
  changes = std::move(guarded);
}

std::vector<Rewriter::Change> Rewriter::changes_of(const Piece& piece,
                                                   const std::vector<Edit>& edits) {
  std::vector<Change> changes;
  changes.reserve(edits.size());
  for (std::size_t i = 0; i < edits.size(); ++i) {
    const std::size_t scope = piece.scope_at(edits[i].place.begin);
    const std::vector<Range> parts = piece.raw_parts(edits[i].place);
    for (const Range& part : parts) {
      // What starts after the body is left to the next piece.
      if (part.begin >= piece.raw_body.end) break;
      changes.push_back(
          {i, scope, part,
           &part == parts.data() ? replacement_at(piece, scope, part, edits[i].text) : ""});
    }
  }
  std::ranges::stable_sort(changes, {}, [](const Change& change) { return change.raw.begin; });

  // A cell may hold numbers and keys, so those come first.
  guard_scopes(piece, is_number_or_key, changes);
  guard_scopes(piece, is_cell, changes);
  return changes;
}

std::string Rewriter::rewrite(const Piece& piece, const std::vector<Edit>& edits,
                              const OnChange& on_change) {
  std::string output;
  std::size_t at = piece.raw_body.begin + overhang_;
  for (const Change& change : changes_of(piece, edits)) {
    if (change.raw.end <= at || change.raw.size() == 0) continue;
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
