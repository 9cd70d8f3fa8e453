#include "sources/tables/line_tables.h"

#include <algorithm>
#include <utility>

#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kDrawnBar = "│";  // As programs draw a table in a terminal.
constexpr std::size_t kMostAlignedColumns = 100;

// Without a branch, so that the compiler tests many bytes at a time.
bool has_wide_gap(std::string_view line) {
  std::uint8_t least = 0xFF;
  for (std::size_t i = 1; i < line.size(); ++i)
    least = std::min(least, static_cast<std::uint8_t>((line[i - 1] ^ ' ') | (line[i] ^ ' ')));
  return least == 0;
}

bool has_word(std::string_view line) {
  return std::ranges::any_of(line, is_ascii_lower) || has_letter_or_digit(line);
}

Range trimmed(std::string_view text, Range range) {
  const std::string_view inside = trim(range.in(text));
  if (inside.empty()) return {range.begin, range.begin};
  const auto begin = static_cast<std::size_t>(inside.data() - text.data());
  return {begin, begin + inside.size()};
}

std::vector<Range> split_at_gaps(std::string_view text, Range line) {
  std::vector<Range> cells;
  line = trimmed(text, line);
  text = text.substr(0, line.end);
  for (std::size_t at = line.begin; at < line.end;) {
    const std::size_t end = std::min(text.find("  ", at), line.end);
    cells.push_back({at, end});
    at = text.find_first_not_of(' ', end);
  }
  return cells;
}

std::vector<Range> spans_of(std::string_view text, std::size_t line_start,
                            const std::vector<Range>& cells) {
  CodePointOffsets offsets(text.substr(line_start));
  std::vector<Range> spans;
  spans.reserve(cells.size());
  for (const Range cell : cells) {
    const std::size_t begin = offsets(cell.begin - line_start);
    spans.push_back({begin, offsets(cell.end - line_start)});
  }
  return spans;
}

}  // namespace

// The passage up to the end of the part that is read.
struct LineTables::Text {
  std::string_view text, raw;
  const PieceBuilder& out;

  // An escaped bar or comma parts nothing.
  bool is_literal(std::size_t at) const { return raw[out.place(at)] == text[at]; }

  Range line_at(std::size_t at) const {
    // A step at a time, since either of the two may be far away.
    constexpr std::size_t kStep = 512;
    for (std::size_t from = at; from < text.size(); from += kStep) {
      const std::string_view near = text.substr(from, kStep);
      const std::size_t line = near.find('\n');
      const std::size_t end = std::min(line, near.substr(0, line).find(kRowEnd));
      if (end != kNone) return {at, from + end};
    }
    return {at, text.size()};
  }

  // The size of the bar at `at`, or 0.
  std::size_t bar_at(std::size_t at) const {
    if (text[at] == '|') return is_literal(at) ? 1 : 0;
    return text.substr(at).starts_with(kDrawnBar) ? kDrawnBar.size() : 0;
  }

  std::vector<Range> split_at_bars(Range line) const {
    std::vector<Range> cells;
    const Range inside = trimmed(text, line);
    const std::size_t frame = bar_at(inside.begin);
    std::size_t start = frame > 0 ? inside.begin + frame : line.begin;
    for (std::size_t at = start; at < line.end; ++at) {
      if (const std::size_t bar = text[at] == '\t' && frame == 0 ? 1 : bar_at(at))
        cells.push_back(trimmed(text, {std::exchange(start, at + bar), at}));
    }
    if (start < inside.end) cells.push_back(trimmed(text, {start, line.end}));
    return cells;
  }

  // Where a quoted cell that opens at `at` closes, which may be some lines on.
  std::size_t closing_quote(std::size_t at) const {
    constexpr std::size_t kLongestCell = 2048;
    const std::string_view near = text.substr(0, at + kLongestCell);
    for (at = near.find('"', at + 1); at != kNone && near.substr(at).starts_with("\"\"");)
      at = near.find('"', at + 2);
    return at;
  }

  Row split_at(char separator, Range line) const {
    Row row{Kind::separated, line};
    for (std::size_t at = line.begin; at <= row.line.end; ++at) {
      const std::size_t start = at;
      while (at < row.line.end && text[at] == ' ') ++at;
      const std::size_t close = at < row.line.end && text[at] == '"' ? closing_quote(at) : kNone;
      const Range quoted{at + 1, close};
      if (close != kNone && close >= row.line.end) row.line.end = line_at(close).end;
      if (close != kNone) at = close;
      while (at < row.line.end && !(text[at] == separator && is_literal(at))) ++at;
      const bool is_whole = close != kNone && trimmed(text, {close + 1, at}).size() == 0;
      const bool has_return = at > start && text[at - 1] == '\r';
      row.cells.push_back(is_whole ? quoted : Range{start, has_return ? at - 1 : at});
    }
    return row;
  }

  // Short names, over a line of as many cells or nearly, with a label in either.
  bool starts_separated_table(char separator, Range line, bool may_look_on = true) const {
    constexpr std::size_t kLongestName = 48;
    const std::string_view own = trim(line.in(text));
    if (own.substr(0, kLongestName).find(separator) == kNone || line.end >= text.size() ||
        own.size() - own.rfind(separator) > kLongestName)
      return false;
    const bool has_spaces = own.find(std::string{separator, ' '}) != kNone;
    const Range next = line_at(line.end + 1);
    if (next.in(text).find(separator) == kNone ||
        (has_spaces &&
         std::ranges::count(own, separator) != std::ranges::count(next.in(text), separator)))
      return false;
    const Row row = split_at(separator, line);
    std::size_t labels = 0;
    for (const Range place : row.cells) {
      const Cell cell(text, place);
      if (place.size() > kLongestName || std::ranges::count(cell.text(), ' ') > 4) return false;
    }
    for (const Range place : row.cells) {
      const Cell cell(text, place);
      labels += cell.heading() && !cell.may_be_name() ? 1 : 0;
    }
    // With a space after each comma, it could be a sentence.
    const std::size_t below = split_at(separator, next).cells.size();
    const bool has_data = std::ranges::any_of(next.in(text), is_ascii_digit);
    if (has_spaces) return 2 * labels >= row.cells.size() && labels > 1 && has_data;
    if (labels > 0) return below <= row.cells.size() + 2;
    return may_look_on && below == row.cells.size() &&
           starts_separated_table(separator, next, false);
  }
};

LineTables::Row LineTables::read_row(const Text& text, Range line) {
  const std::string_view own = line.in(text.text);
  if (kind_ == Kind::separated && own.find(separator_) != kNone) {
    Row row = text.split_at(separator_, line);
    // A sentence below the table has a space after each comma.
    const bool has_bare_separator = std::ranges::any_of(row.cells, [&](Range cell) {
      return cell.begin > line.begin && cell.begin < text.text.size() &&
             text.text[cell.begin] != ' ';
    });
    if (has_bare_separator || (row.cells.size() == width_ && !follows_gap_)) return row;
  }
  if (own.find('|') != kNone || own.find('\t') != kNone || own.find(kDrawnBar) != kNone) {
    std::vector<Range> cells = text.split_at_bars(line);
    if (cells.size() > 1 || trim(own).starts_with('|')) return {Kind::bars, line, std::move(cells)};
  }
  for (const char separator : {';', ','}) {
    if (!text.starts_separated_table(separator, line)) continue;
    separator_ = separator;
    return text.split_at(separator, line);
  }
  if (!has_wide_gap(trim(own))) return {Kind::none, line};
  return {Kind::aligned, line, split_at_gaps(text.text, line)};
}

void LineTables::add_row(Row row, PieceBuilder& out) {
  if (row.kind != kind_ || (follows_gap_ && row.cells.size() != width_)) end_table(out);
  if (row.kind == Kind::none) return;
  if (std::exchange(follows_gap_, false)) {
    rows_.emplace_back();
    line_starts_.push_back(row.line.begin);
  }
  if (row.kind == Kind::separated) {
    std::string& text = out.passage().text;
    for (std::size_t i = 1; i < row.cells.size(); ++i)
      text[text.find(separator_, row.cells[i - 1].end)] = kCellEnd;
  }
  kind_ = row.kind;
  width_ = row.cells.size();
  line_starts_.push_back(row.line.begin);
  rows_.push_back(std::move(row.cells));
}

// Spaces leave no trace of an empty cell, so a row with other than its header's number of cells is
// matched by position.
void LineTables::align_rows(const Passage& passage) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    std::vector<Range>& cells = rows_[i];
    if (cells.empty() || cells.size() == spans_.size() || cells.size() > kMostAlignedColumns)
      continue;
    const std::vector<Range> spans = spans_of(passage.text, line_starts_[i], cells);
    if (spans_.empty()) {
      if (rows_.size() > 1 && labels_.starts_with_header(passage, std::span(rows_).subspan(i)))
        spans_ = spans;
      continue;
    }
    std::vector<Range> placed(spans_.size(), {cells[0].begin, cells[0].begin});
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const auto above =
          std::ranges::find_if(spans_, [&](Range span) { return span.overlaps(spans[j]); });
      if (above == spans_.end()) continue;
      Range& cell = placed[above - spans_.begin()];
      cell = {cell.size() > 0 ? cell.begin : cells[j].begin, cells[j].end};
    }
    cells = std::move(placed);
  }
}

void LineTables::state_rows(PieceBuilder& out) {
  if (rows_.empty()) return;
  Passage& passage = out.passage();
  const auto first = static_cast<std::ptrdiff_t>(passage.fields.size());
  if (kind_ == Kind::aligned) align_rows(passage);
  const std::vector<std::size_t> misfits = labels_.add(passage, rows_);
  // Tabs and bars also indent and decorate. Lines that seldom fit are no table, and raise no flag.
  const bool mostly_fits = rows_.size() > 2 && 3 * misfits.size() <= rows_.size();
  for (const std::size_t row : misfits) {
    const char start = passage.text[line_starts_[row]];
    if (kind_ == Kind::separated || start == '|' ||
        (kind_ == Kind::bars && mostly_fits && start > ' '))
      out.report_misfit(line_starts_[row]);
  }
  if (kind_ == Kind::aligned) {
    // A field's end cuts a finding, and a wide gap may also lie within a number or a sentence.
    const auto is_doubtful = [&](const Passage::Field& field) {
      return !field.is_label && !pii::read_heading(field.label) &&
             (rows_.size() < 2 || Cell(passage.text, field.place).has_digit());
    };
    passage.fields.erase(
        std::remove_if(passage.fields.begin() + first, passage.fields.end(), is_doubtful),
        passage.fields.end());
  }
  rows_.clear();
  line_starts_.clear();
}

void LineTables::end_table(PieceBuilder& out) {
  if (kind_ == Kind::none) return;
  state_rows(out);
  labels_ = {};
  kind_ = Kind::none;
  follows_gap_ = false;
  spans_.clear();
}

void LineTables::add(Range part, std::string_view raw, PieceBuilder& out) {
  const Text text{std::string_view(out.passage().text).substr(0, part.end), raw, out};
  for (std::size_t at = part.begin; at < part.end;) {
    Range line = text.line_at(at);
    if (const std::string_view own = line.in(text.text); has_word(own)) {
      Row row = read_row(text, line);
      line = row.line;
      add_row(std::move(row), out);
    } else if (trim(own).empty()) {
      follows_gap_ = kind_ != Kind::none;
    } else if (kind_ != Kind::none &&
               replace_all(own, kDrawnBar, "").find_first_not_of("|,;\" \t\r") == kNone) {
      rows_.emplace_back();  // An empty row. Any other line is a rule, such as "|---|".
      line_starts_.push_back(at);
    }
    if (line.end < part.end && text.text[line.end] == kRowEnd) end_table(out);
    at = line.end + 1;
  }
  state_rows(out);
}

bool may_hold_table(std::string_view value, bool is_cell) {
  constexpr std::size_t kShortest = 8;
  if (value.size() < kShortest) return false;
  return value.find('\n') != kNone ||
         (!is_cell &&
          (value.find('|') != kNone || value.find('\t') != kNone || has_wide_gap(value)));
}

}  // namespace hushpage::sources
