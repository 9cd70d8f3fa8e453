// Values that are known by the field that they fill.

#include <algorithm>
#include <map>
#include <set>

#include "pii/recognizers/dates.h"
#include "pii/recognizers/names.h"
#include "pii/recognizers/recognizers.h"
#include "pii/recognizers/shapes.h"
#include "pii/recognizers/spoken.h"
#include "pii/rules.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

bool may_be_name_cell(const Tokens& tokens, Stretch cell, Reach reach) {
  constexpr std::size_t kMostTokens = 16;
  if (cell.end > cell.first + kMostTokens || tokens.count_digits(cell) > 0) return false;
  bool has_name = false;
  for (std::size_t i = cell.first; i < cell.end; ++i) {
    const Token& token = tokens[i];
    // A firm, or a description such as "Citibank - travel card".
    const bool is_dash =
        token.mark == '-' && token.gap != Gap::none && tokens[i + 1].gap != Gap::none;
    if ((token.is(kCompany) && i > cell.first) || token.mark == '@' || is_dash) return false;
    if (reach == Reach::role && token.is_lower() && !token.is(kParticle | kAnd) &&
        token.gap != Gap::none)
      return false;
    has_name = has_name || (token.is_word() && (!token.is(kRole | kTitle) || token.is(kOrdinary)));
  }
  return has_name;
}

// In a cell that holds more than a name: "Nuria Velt (since 2019)".
void find_full_names(const Tokens& tokens, Stretch cell, Claims& claims) {
  constexpr std::size_t kTokensOfProse = 40;  // A form's frame may put a paragraph under a caption.
  if (cell.end > cell.first + kTokensOfProse) return;
  for (std::size_t i = cell.first; i < cell.end; ++i) {
    const Stretch name{i, std::min(name_end(tokens, i, false), cell.end)};
    // In a description in capitals, every word looks like a name.
    const bool is_set_apart =
        tokens[i].letters != Letters::upper || (i == cell.first && !tokens[name.end].is_word());
    if (name.end > i + 1 && is_set_apart)
      claims.add(tokens.claim(name, TypeId::person, Basis::label));
    i = std::max(i + 1, name.end) - 1;
  }
}

// Under "Applicant", five bare digits are as likely an income.
bool is_number_of_person(const Tokens& tokens, Stretch cell) {
  constexpr std::size_t kFewestBareDigits = 6;
  const std::size_t end = plain_code_end(tokens, cell.first);
  if (end == 0 || (end < cell.end && tokens[end].mark != '/')) return false;
  return cell.end > cell.first + 1 || tokens[cell.first].size() >= kFewestBareDigits ||
         tokens.lower(cell.first).starts_with('0');
}

void find_name_in_cell(const Tokens& tokens, Stretch cell, Reach reach, Claims& claims) {
  if (tokens.lower(cell.first) == "s" && tokens[cell.first + 1].mark == '/')
    cell.first += 2;  // "/s/"
  // A column of patients may hold their numbers.
  if (reach == Reach::role && is_number_of_person(tokens, cell))
    return claims.add(tokens.claim(cell, TypeId::id_number, Basis::guess));
  tokens.for_each_part(
      cell, [&](std::size_t i) { return parts_two_names(tokens, i, cell); },
      [&](Stretch name) {
        name = tokens.trimmed(
            {after_titles(tokens, name.first + tokens[name.first].is(kAnd)), name.end});
        // In source code: {"name": name}
        if (name.empty() || (name.end == name.first + 1 && tokens[name.first].is_lower() &&
                             tokens[name.first].label == TypeId::person))
          return;
        if (!may_be_name_cell(tokens, name, reach)) return find_full_names(tokens, name, claims);
        add_labelled(tokens, name, tokens.claim(name, TypeId::person, Basis::label), reach, claims);
      });
}

// Two words or more, with capitals but for short ones between them.
bool looks_like_name(const Tokens& tokens, Stretch cell) {
  constexpr std::size_t kLongestParticle = 3;
  for (std::size_t i = cell.first; i < cell.end; ++i) {
    if (tokens[i].label != TypeId::none ||
        (tokens[i].is_lower() && tokens[i].size() > kLongestParticle))
      return false;
  }
  return cell.end > cell.first + 1 && tokens[cell.first].is_capitalised() &&
         tokens[cell.end - 1].is_capitalised();
}

bool has_words(const Tokens& tokens, Stretch value) {
  for (std::size_t i = value.first + 1; i < value.end; ++i) {
    if (tokens[i].is_word() && tokens[i].gap != Gap::none && tokens[i].size() > 3) return true;
  }
  return false;
}

// "first" and "last" can be of anything, but side by side over words they are of a name.
void find_parts_of_name(const Search& search, std::size_t given, Claims& claims) {
  constexpr std::size_t kReach = 4;
  const std::vector<Passage::Field>& fields = search.passage.fields;
  const auto is_called = [&](std::size_t index, std::string_view one, std::string_view other) {
    const std::string label =
        lower_case(fields[index].label.substr(fields[index].label.rfind(' ') + 1));
    const Stretch value = search.tokens.field(index);
    return (label == one || label == other) && !value.empty() &&
           search.tokens[value.first].is_capitalised();
  };
  if (!is_called(given, "first", "given")) return;
  for (std::size_t i = given - std::min(given, kReach);
       i < std::min(given + kReach + 1, fields.size()); ++i) {
    if (!is_called(i, "last", "family")) continue;
    for (const std::size_t part : {given, i})
      find_name_in_cell(search.tokens, search.tokens.field(part), Reach::heading, claims);
  }
}

// Takes a whole cell, if it can be what its heading announces.
void find_headed(const Tokens& tokens, Stretch cell, Heading heading, Claims& claims) {
  Stretch value = tokens.trimmed(cell);
  if (!heading || value.empty() || tokens.phrase_end(value.first, kNothing) == value.end) return;
  const Shape shape = Rules::built_in().shape_of(heading.type);
  if (shape == Shape::name) return find_name_in_cell(tokens, value, heading.reach, claims);
  // {"user": {"name": "Nuria Velt"}} holds no login.
  if (shape == Shape::word && heading.type != TypeId::secret && value.end > value.first + 1 &&
      tokens[value.first + 1].gap == Gap::space &&
      name_end(tokens, value.first, false) == value.end)
    heading.type = TypeId::person;
  if (heading.type == TypeId::reference && has_words(tokens, value)) return;
  if (heading.reach == Reach::vague && plain_code_end(tokens, value.first) != value.end) return;
  if (shape == Shape::code || shape == Shape::date || shape == Shape::phone) {
    const bool is_in_words =
        spoken_number_end(tokens, value.first, 3) != 0 || date_end(tokens, value.first) != 0;
    if ((tokens.count_digits(value) == 0 && !is_in_words) || is_amount(tokens, value)) return;
    while (value.first > cell.first && tokens[value.first - 1].is_one_of("+(")) --value.first;
  }
  // A form's frame may put the next section's text under "Address".
  constexpr std::size_t kTokensOfAPlace = 10;
  if (shape == Shape::address && value.end > value.first + kTokensOfAPlace &&
      tokens.count_digits(value) == 0 &&
      tokens.place(value).in(tokens.text().cased()).find(',') == std::string_view::npos &&
      !tokens[value.first].is_caseless())
    return;
  if (heading.type == TypeId::secret) value = cell;
  add_labelled(tokens, value, tokens.claim(value, heading.type, Basis::label), heading.reach,
               claims);
}

// For each field, whether a model takes it for a name from end to end. Empty if no model has found
// anything.
std::vector<bool> detected_names(const Search& search) {
  if (search.detections.empty()) return {};
  const Tokens& tokens = search.tokens;
  std::vector<bool> is_person(tokens.size());
  for (const Claim& detection : search.detections) {
    const Stretch span = tokens.covering(tokens.text().from_original(detection.place));
    for (std::size_t i = span.first; i < span.end && detection.type == TypeId::person; ++i)
      is_person[i] = true;
  }
  std::vector<bool> is_name;
  for (std::size_t index = 0; index < search.passage.fields.size(); ++index) {
    const Stretch cell = tokens.trimmed(tokens.field(index));
    is_name.push_back(!cell.empty() && is_person[cell.first] && is_person[cell.end - 1]);
  }
  return is_name;
}

// If "Name" has a name beside it and none below, its column holds a form's labels.
std::set<std::uint32_t> columns_of_labels(const Search& search, const std::vector<bool>& is_name) {
  const std::vector<Passage::Field>& fields = search.passage.fields;
  std::set<std::uint32_t> columns;
  for (std::size_t i = 1; i < is_name.size(); ++i) {
    if (!is_name[i]) continue;
    columns.erase(fields[i].column);
    const std::string_view label = fields[i - 1].place.in(search.passage.text);
    if (!fields[i - 1].is_label || fields[i].column != 0 ||
        read_heading(label).type != TypeId::person)
      continue;
    constexpr std::size_t kFurthest = 4;  // A form's line has two labels and two values at most.
    for (std::size_t below = i + 1; below < std::min(i + kFurthest, fields.size()); ++below) {
      if (fields[below].column != 0 && fields[below].label == label)
        columns.insert(fields[below].column);
    }
  }
  return columns;
}

// "Account name" may head people or shops. In a long column, a model would know some of the people.
std::set<std::string_view> headings_of_things(const Search& search,
                                              const std::vector<bool>& is_name) {
  constexpr std::size_t kFewestCells = 6;
  const Tokens& tokens = search.tokens;
  std::map<std::string_view, std::pair<std::size_t, std::size_t>> counts;  // Cells, and people.
  for (std::size_t index = 0; index < is_name.size(); ++index) {
    const Passage::Field& field = search.passage.fields[index];
    const Stretch cell = tokens.trimmed(tokens.field(index));
    if (field.column == 0 || field.is_label || cell.empty()) continue;
    auto& [cells, people] = counts[field.label];
    ++cells;
    people += is_name[index] ? 1 : 0;
  }
  std::set<std::string_view> headings;
  for (const auto& [label, count] : counts) {
    if (count.first >= kFewestCells && 4 * count.second < count.first && may_name_things(label))
      headings.insert(label);
  }
  return headings;
}

}  // namespace

void find_in_fields(const Search& search, Claims& claims) {
  const std::vector<bool> is_name = detected_names(search);
  const std::set<std::string_view> of_things = headings_of_things(search, is_name);
  const std::set<std::uint32_t> of_labels = columns_of_labels(search, is_name);
  for (std::size_t index = 0; index < search.passage.fields.size(); ++index) {
    const Passage::Field& field = search.passage.fields[index];
    if (of_things.contains(field.label) || of_labels.contains(field.column)) continue;
    if (const Heading heading = field.is_label ? Heading() : read_heading(field.label))
      find_headed(search.tokens, search.tokens.field(index), heading, claims);
    else if (field.label.ends_with("irst") || field.label.ends_with("iven"))
      find_parts_of_name(search, index, claims);
  }
}

void find_in_name_columns(const Search& search, Claims& claims) {
  if (search.detections.empty()) return;
  const Tokens& tokens = search.tokens;
  std::vector<bool> is_in_name(tokens.size());
  for (const Claim& claim : claims.all()) {
    if (claim.type != TypeId::person || claim.objects) continue;
    const Stretch name = tokens.covering(claim.place);
    for (std::size_t i = name.first; i < name.end; ++i) is_in_name[i] = true;
  }
  std::map<std::uint32_t, std::vector<Stretch>> columns;
  for (std::size_t index = 0; index < search.passage.fields.size(); ++index) {
    const Passage::Field& field = search.passage.fields[index];
    if (field.column == 0 || field.is_label) continue;
    if (const Stretch cell = tokens.trimmed(tokens.field(index)); !cell.empty())
      columns[field.column].push_back(cell);
  }
  for (const auto& [column, cells] : columns) {
    const auto names = static_cast<std::size_t>(std::ranges::count_if(
        cells, [&](Stretch cell) { return is_in_name[cell.first] && is_in_name[cell.end - 1]; }));
    if (names < 2 || 2 * names < cells.size()) continue;
    for (const Stretch cell : cells) {
      if (looks_like_name(tokens, cell)) find_name_in_cell(tokens, cell, Reach::heading, claims);
    }
  }
}

}  // namespace hushpage::pii
