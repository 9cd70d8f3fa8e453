#include "pii/tables.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "text/unicode.h"

namespace hushpage::pii {
namespace {

struct Row {
  std::vector<Stretch> cells;
  std::size_t first = 0, end = 0;
  bool is_aligned = false;
};

Row read_row(const Tokens& tokens, std::size_t first, bool is_table) {
  Row row{{}, first, first};
  bool has_bars = is_table;
  for (; tokens[row.end].kind != Kind::row_end; ++row.end) {
    if (row.end > first && !is_table && tokens[row.end].starts_line()) break;
    has_bars = has_bars || tokens[row.end].kind == Kind::cell_end;
  }
  row.is_aligned = !has_bars;
  std::size_t start = tokens[first].mark == '|' && !is_table ? first + 1 : first;
  for (std::size_t i = start; i < row.end; ++i) {
    const bool is_bar = tokens[i].kind == Kind::cell_end;
    if (!is_bar && !(row.is_aligned && i > start && tokens[i].gap == Gap::wide)) continue;
    row.cells.push_back({start, i});
    start = is_bar ? i + 1 : i;
  }
  if (start < row.end) row.cells.push_back({start, row.end});
  if (tokens[row.end].kind == Kind::row_end && (is_table || row.end == first)) ++row.end;
  return row;
}

bool has_placeholder(const Tokens& tokens, Stretch part) {
  for (std::size_t i = part.first; i < part.end; ++i) {
    if (tokens[i].kind == Kind::placeholder) return true;
  }
  return false;
}

// Such as "|---|---|", or a row of empty cells.
bool is_rule(const Tokens& tokens, const Row& row) {
  return tokens.trimmed({row.first, row.end}).empty() &&
         !has_placeholder(tokens, {row.first, row.end});
}

class TableReader {
 public:
  TableReader(const Tokens& tokens, bool is_table, OpenTable table, Claims& claims)
      : tokens_(tokens), is_table_(is_table), table_(std::move(table)), claims_(claims) {}

  const OpenTable& table() const { return table_; }

  void read(const Row& row) {
    if (is_rule(tokens_, row) && !row.cells.empty()) return;
    if (!is_table_) {
      const bool is_other_block = row.is_aligned != table_.is_aligned ||
                                  tokens_[row.first - 1].mark == kRowEnd ||
                                  (tokens_[row.first].gap == Gap::paragraph && row.first > 0 &&
                                   row.cells.size() != table_.columns.size());
      if (row.cells.size() < 2 || is_other_block) table_ = {};
      if (row.cells.size() < 2 || tokens_[row.first].gap == Gap::paragraph) is_form_ = false;
      if (row.cells.size() < 2) return;
    }
    std::vector<Heading> headings;
    headings.reserve(row.cells.size());
    for (const Stretch& cell : row.cells) headings.push_back(heading_of(cell));
    if (is_header(row, headings)) return open(row, headings);
    is_form_ = is_form_ || (!is_table_ && table_.columns.empty() && headings.front());
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const Heading above = heading_above(row, i);
      const bool is_beside_label = !above && i > 0 && headings[i - 1] && !headings[i] &&
                                   (table_.columns.empty() || headings[i - 1].reach != Reach::role);
      find_headed(tokens_, row.cells[i], is_beside_label ? headings[i - 1] : above, claims_);
    }
  }

 private:
  Heading heading_of(Stretch cell) const {
    // Most cells are values; only one with a label in it, or in camel case, is worth a closer look.
    bool is_worth_it = false;
    for (std::size_t i = cell.first; i < cell.end && !is_worth_it; ++i) {
      is_worth_it =
          tokens_[i].label != TypeId::none || (tokens_[i].is_word() && table_.columns.empty());
    }
    if (!is_worth_it || has_placeholder(tokens_, cell)) return {};
    const std::string_view text = tokens_.place(cell).in(tokens_.text().cased());
    const std::size_t colon = text.find(':');
    return colon != std::string_view::npos && has_letter_or_digit(text.substr(colon))
               ? Heading()
               : read_heading(text);
  }

  bool is_data(Stretch cell) const {
    if (has_placeholder(tokens_, cell)) return true;
    constexpr std::size_t kMostDigits = 2;  // "Address 2"; a year may head a column too.
    const Stretch value = tokens_.trimmed(cell);
    if (value.empty() || (tokens_.is_year(value.end - 1) && tokens_.count_digits(value) == 4))
      return false;
    return tokens_[value.first].is_number() || tokens_.count_digits(value) > kMostDigits ||
           tokens_.place(cell).in(tokens_.text().cased()).find('@') != std::string_view::npos;
  }

  bool is_header(const Row& row, const std::vector<Heading>& headings) const {
    const auto known = static_cast<std::size_t>(std::ranges::count_if(
        headings, [](Heading heading) { return static_cast<bool>(heading); }));
    if (known == 0) return false;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      if (!headings[i] && is_data(row.cells[i])) return false;
      if (!is_table_ && !row.cells[i].empty() && tokens_[row.cells[i].end - 1].mark == ':')
        return false;
    }
    // A value can look like a heading, as "Patient" does in a column of roles.
    const auto known_before = static_cast<std::size_t>(std::ranges::count_if(
        table_.columns,
        [](const OpenTable::Column& column) { return static_cast<bool>(column.heading); }));
    if (known_before > 0 && known <= known_before && (known < 2 || 2 * known < headings.size()))
      return false;
    // In a form, labels run down the first column, with their values beside them.
    if (!headings.front() || headings.size() == 1) return true;
    if (known == 1)
      return label_below(row).value_or(Heading{TypeId::personal}).type == TypeId::none;
    for (std::size_t i = 1; i < headings.size(); i += 2) {
      if (headings[i]) return true;
    }
    const Heading below = label_below(row).value_or(Heading());
    return !is_form_ && (!below || below.reach == Reach::role);
  }

  // In the first cells of the next few rows. Nothing if there are none.
  std::optional<Heading> label_below(const Row& row) const {
    constexpr int kRowsAhead = 4;
    std::size_t next = row.end;
    std::optional<Heading> found;
    for (int ahead = 0; ahead < kRowsAhead && next < tokens_.size(); ++ahead) {
      const Row below = read_row(tokens_, next, is_table_);
      next = below.end;
      if (is_rule(tokens_, below)) continue;
      if (below.cells.size() < 2 && !is_table_) break;
      found = heading_of(below.cells.front());
      if (*found) break;
    }
    return found;
  }

  Range span_of(const Row& row, std::size_t index) const {
    const std::string_view text = tokens_.text().cased();
    const Range place = tokens_.place(row.cells[index]);
    std::size_t line = tokens_[row.first].begin;
    while (line > 0 && text[line - 1] == ' ') --line;
    const std::size_t start = count_code_points(Range{line, place.begin}.in(text));
    return {start, start + count_code_points(place.in(text))};
  }

  void open(const Row& row, const std::vector<Heading>& headings) {
    table_ = {{}, row.is_aligned};
    if (row.is_aligned && row.cells.size() > kMostAlignedColumns) return;
    for (std::size_t i = 0; i < headings.size(); ++i) {
      table_.columns.push_back({headings[i], row.is_aligned ? span_of(row, i) : Range()});
    }
  }

  // Spaces leave no trace of an empty cell, so a short row is matched by position.
  Heading heading_above(const Row& row, std::size_t index) const {
    if (!row.is_aligned || row.cells.size() == table_.columns.size()) {
      return index < table_.columns.size() ? table_.columns[index].heading : Heading();
    }
    if (table_.columns.empty() || index >= kMostAlignedColumns) return {};
    const Range span = span_of(row, index);
    const auto column = std::ranges::find_if(
        table_.columns, [&](const OpenTable::Column& other) { return other.span.overlaps(span); });
    return column == table_.columns.end() ? Heading() : column->heading;
  }

  static constexpr std::size_t kMostAlignedColumns = 100;

  const Tokens& tokens_;
  bool is_table_;
  bool is_form_ = false;  // An earlier row of this block began with a label.
  OpenTable table_;
  Claims& claims_;
};

}  // namespace

void find_in_tables(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  const Passage& passage = search.passage;
  TableReader reader(tokens, passage.is_table, {}, claims);
  const std::size_t body_end = tokens.covering(tokens.text().from_original(passage.body)).end;
  for (std::size_t next = 0; next < body_end;) {
    const Row row = read_row(tokens, next, passage.is_table);
    reader.read(row);
    next = row.end;
  }
}

}  // namespace hushpage::pii
