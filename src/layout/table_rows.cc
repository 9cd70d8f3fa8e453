#include "layout/table_rows.h"

#include "layout/composition.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

Range columns_of(const Slot& slot) {
  return {slot.cell.column, slot.cell.column + slot.cell.column_span};
}

// How a line's cells stand to those above them.
struct Fit {
  std::size_t below_text = 0;  // Cells that have one above.
  std::size_t wraps = 0;       // Those that go on with its words.
  std::size_t figures = 0;     // Figures below figures.
  bool is_below_span = false;
  bool is_next_number = false;  // Its first cell is numbered, as the one above is.
  bool has_key = false;         // It starts an entry of the first column.
};

Fit fit_of(const Evidence& page, const Row& row, const Row& line) {
  Fit fit;
  for (const Slot& slot : line.slots) {
    const std::string text = compose(page, slot.fragments).text;
    const auto above = std::ranges::find_if(
        row.slots, [&](const Slot& other) { return columns_of(other).overlaps(columns_of(slot)); });
    if (above == row.slots.end()) continue;
    const Fragment& last = above->fragments.back();
    const std::string before = text_of(page, last.words);
    // One word in lower case below another is as often the next entry.
    const bool wraps =
        runs_on(before, text) && (last.words.size() > 1 || !is_in_lower_case(before) ||
                                  above->fragments.size() > 1 || before.ends_with('-'));
    ++fit.below_text;
    fit.wraps += wraps || (text.starts_with('(') && has_letter(before)) ? 1 : 0;
    fit.figures += is_figure(text) && is_figure(before) && !ends_sentence(before) &&
                           !before.ends_with('-') && !before.ends_with(',')
                       ? 1
                       : 0;
    fit.is_below_span |= above->cell.column_span > slot.cell.column_span &&
                         std::ranges::count_if(line.slots, [&](const Slot& other) {
                           return columns_of(other).overlaps(columns_of(*above));
                         }) > 1;
    fit.is_next_number |= slot.cell.column == 0 && line.slots.size() > 1 &&
                          numbering_depth(text) > 0 &&
                          numbering_depth(text_of(page, above->fragments[0].words)) > 0;
    fit.has_key |= slot.cell.column == 0 && !wraps;
  }
  return fit;
}

void join(Row& row, Row line) {
  row.box = row.box.joined(line.box);
  std::ranges::move(line.slots, std::back_inserter(row.slots));
  std::ranges::stable_sort(row.slots, {}, [](const Slot& slot) { return slot.cell.column; });
  std::vector<Slot> slots;
  for (Slot& slot : row.slots) {
    if (slots.empty() || !columns_of(slots.back()).overlaps(columns_of(slot))) {
      slots.push_back(std::move(slot));
      continue;
    }
    Cell& cell = slots.back().cell;
    cell.column_span = std::max(cell.column + cell.column_span, columns_of(slot).end) - cell.column;
    std::ranges::move(slot.fragments, std::back_inserter(slots.back().fragments));
  }
  row.slots = std::move(slots);
}

// In ems.
double gap_between(const Row& above, const Row& below) {
  return (below.box.top - above.box.bottom) / below.slots[0].fragments[0].size;
}

// `is_tight`: it is nearer to the line above than the table's rows are to each other.
bool is_wrapped(const Fit& fit, const Row& line, std::size_t columns, bool is_tight) {
  if (fit.figures > 0 || fit.is_below_span) return false;
  const bool lacks_first = line.slots[0].cell.column > 0;
  if (is_tight)
    return fit.wraps > 0 ||
           (line.slots.size() < columns && (!fit.has_key || line.slots.size() == 1));
  if (fit.below_text == 0) return false;
  return fit.wraps == fit.below_text || (!fit.has_key && fit.wraps > 0) ||
         (lacks_first && 2 * line.slots.size() <= columns && fit.below_text == line.slots.size());
}

}  // namespace

std::vector<Row> rows_of(const Evidence& page, std::vector<Row> lines, std::size_t columns,
                         Ruling ruling) {
  std::vector<double> gaps{0};
  for (std::size_t i = 1; i < lines.size(); ++i)
    gaps.push_back(gap_between(lines[i - 1], lines[i]));
  // Past the header, which often stands apart.
  const std::span body = std::span(gaps).subspan(std::min<std::size_t>(2, gaps.size()));
  const double least = body.empty() ? 0 : std::ranges::min(std::span(gaps).subspan(1));
  const auto is_wide = [&](double gap) { return gap > least + 0.3; };
  const bool has_spaced_rows = 6 * std::ranges::count_if(body, is_wide) > std::ssize(body);
  std::vector<Row> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Fit fit = rows.empty() ? Fit() : fit_of(page, rows.back(), lines[i]);
    const bool is_tight = has_spaced_rows && !is_wide(gaps[i]);
    const bool joins = ruling == Ruling::none
                           ? (fit.wraps == lines[i].slots.size()
                                  ? gaps[i] < 1.3
                                  : gaps[i] < 0.9 && (is_tight || !has_spaced_rows)) &&
                                 is_wrapped(fit, lines[i], columns, is_tight)
                           : !fit.is_below_span && !fit.is_next_number &&
                                 (fit.figures < 2 || 2 * fit.figures < fit.below_text);
    if (i > 0 && joins) {
      join(rows.back(), std::move(lines[i]));
    } else {
      rows.push_back(std::move(lines[i]));
    }
  }
  return rows;
}

}  // namespace hushpage::layout
