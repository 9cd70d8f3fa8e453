// Values that are personal because they stand beside a name.

#include <algorithm>

#include "pii/recognizers/names.h"
#include "pii/recognizers/recognizers.h"
#include "pii/recognizers/shapes.h"

namespace hushpage::pii {
namespace {

// Amounts and counts are bare numbers, so an identifier has letters, groups or a leading zero.
Stretch identifier_at(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kFewestDigits = 5;
  const Stretch code{first, plain_code_end(tokens, first)};
  if (code.empty() || tokens.count_digits(code) < kFewestDigits) return {};
  // A reading, such as "BP 140/90", has only short numbers.
  bool has_long_number = false;
  for (std::size_t i = code.first; i < code.end; ++i)
    has_long_number = has_long_number || (tokens[i].is_number() && tokens[i].size() > 3);
  if (!has_long_number && tokens.count_digits(code) <= kFewestDigits + 1) return {};
  const bool is_marked =
      tokens[first].letters == Letters::upper || tokens.lower(first).starts_with('0') ||
      tokens[first + 1].is_one_of("-/") || tokens[code.end - 1].letters == Letters::upper;
  return is_marked && !tokens[code.end].is_one_of(":") ? code : Stretch();
}

// "Callum Reddy (CR)", "Nuria Velt (E-20417)".
void find_in_brackets(const Tokens& tokens, Stretch name, Claims& claims) {
  if (tokens[name.end].mark != '(') return;
  if (const Stretch initials = initials_after(tokens, name); !initials.empty())
    claims.add(tokens.claim(initials, TypeId::person, Basis::label));
  const Stretch code = identifier_at(tokens, name.end + (tokens[name.end + 1].mark == '#' ? 2 : 1));
  // In "(SSN 512-44-8291)" the label is no part of the value, and has claimed it.
  const bool has_label = tokens[code.first].label != TypeId::none &&
                         tokens[code.first].reach == Reach::anywhere &&
                         tokens[code.first + 1].gap == Gap::space;
  if (!code.empty() && tokens[code.end].mark == ')' && !has_label)
    claims.add(tokens.claim(code, TypeId::id_number, Basis::guess));
}

// In a form or a row about a person, an identifier under a label that we do not know is likely
// that person's. A program's keys, which start in lower case, are left alone.
void find_under_unknown_labels(const Search& search, const std::vector<Stretch>& names,
                               Claims& claims) {
  constexpr std::size_t kReach = 40;
  const Tokens& tokens = search.tokens;
  const auto add_if_near = [&](Stretch code) {
    const auto name = std::ranges::lower_bound(names, code.first - std::min(code.first, kReach), {},
                                               &Stretch::first);
    if (!code.empty() && name != names.end() && name->first < code.end + kReach)
      claims.add(tokens.claim(code, TypeId::id_number, Basis::guess));
  };
  for (std::size_t index = 0; index < search.passage.fields.size(); ++index) {
    const Passage::Field& field = search.passage.fields[index];
    if (field.is_label || field.label.empty() || is_ascii_lower(field.label.front()) ||
        read_heading(field.label))
      continue;
    const Stretch cell = tokens.trimmed(tokens.field(index));
    if (!cell.empty() && identifier_at(tokens, cell.first) == cell) add_if_near(cell);
  }
  // A label that we know has claimed its value, or objected, so only the guess is added here.
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].mark != ':' || !tokens[i - 1].is_word() || tokens[i + 1].gap == Gap::none)
      continue;
    const bool has_capital = tokens[i - 1].is_capitalised() || tokens[i - 2].is_capitalised();
    if (has_capital && tokens[i - 1].label == TypeId::none && !tokens[i - 1].is(kObjecting))
      add_if_near(identifier_at(tokens, i + 1));
  }
}

}  // namespace

void find_beside_names(const Search& search, Claims& claims) {
  std::vector<Stretch> names;
  for (const Claim& claim : claims.all()) {
    if (claim.type == TypeId::person && !claim.objects)
      names.push_back(search.tokens.covering(claim.place));
  }
  if (names.empty()) return;
  std::ranges::sort(names, {}, &Stretch::first);
  for (const Stretch name : names) find_in_brackets(search.tokens, name, claims);
  find_under_unknown_labels(search, names, claims);
}

}  // namespace hushpage::pii
