#include "layout/composition.h"
#include "layout/tables.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr double kNarrowestGutter = 0.6;  // In ems.

std::size_t column_at(const std::vector<Interval>& gutters, double x) {
  return static_cast<std::size_t>(
      std::ranges::count_if(gutters, [&](const Interval& gutter) { return gutter.middle() < x; }));
}

std::vector<Slot> slots_of(const Band& band, const std::vector<Interval>& gutters) {
  std::vector<Slot> slots;
  for (const Fragment& fragment : band.fragments) {
    const auto passed = [&](auto edge, double x) {
      return static_cast<std::size_t>(
          std::ranges::count_if(gutters, [&](const Interval& gutter) { return gutter.*edge < x; }));
    };
    std::size_t first = passed(&Interval::from, fragment.box.left);
    std::size_t last = passed(&Interval::to, fragment.box.right);
    if (last < first) first = last = column_at(gutters, fragment.box.centre().x);
    if (slots.empty() || first >= slots.back().cell.column + slots.back().cell.column_span)
      slots.push_back({{.column = first}});
    Cell& cell = slots.back().cell;
    cell.column_span = std::max(cell.column + cell.column_span, last + 1) - cell.column;
    slots.back().fragments.push_back(fragment);
  }
  return slots;
}

struct Run {
  std::size_t bands = 1;
  std::vector<Interval> gutters;
};

// A band that crosses a few gutters has cells that span; one that crosses most ends the table.
Run run_at(std::span<const Band> bands) {
  const double narrowest = kNarrowestGutter * bands[0].size;
  Fragments regular = bands[0].fragments;
  Run run{1, gutters_of(regular, narrowest)};
  Run last_full = run;
  for (; run.bands < bands.size() && !run.gutters.empty(); ++run.bands) {
    const Band& band = bands[run.bands];
    const double gap = (band.box.top - bands[run.bands - 1].box.bottom) / band.size;
    const bool is_full = band.fragments.size() > 1;
    if (gap > (is_full ? 2.2 : 1.2) || run.bands > last_full.bands + 4) break;
    Fragments with_band = regular;
    with_band.insert(with_band.end(), band.fragments.begin(), band.fragments.end());
    const std::vector<Interval> left_open = gutters_of(with_band, narrowest);
    const std::vector<Interval> own = gutters_of(band.fragments, narrowest);
    const auto kept =
        static_cast<std::size_t>(std::ranges::count_if(run.gutters, [&](const Interval& gutter) {
          return std::ranges::any_of(left_open, [&](const Interval& open) {
            return open.from < gutter.to && open.to > gutter.from;
          });
        }));
    if (2 * kept <= run.gutters.size()) break;
    if (run.bands <= 2 && own.size() > left_open.size()) {  // Below headings that span.
      regular = band.fragments;
      run.gutters = own;
    } else if (kept == run.gutters.size()) {
      regular = std::move(with_band);
      run.gutters = left_open;
    }
    const bool wraps =
        gap < 0.5 && run.bands == last_full.bands && column_at(run.gutters, band.box.left) > 0;
    if (is_full || wraps) last_full = {run.bands + 1, run.gutters};
  }
  return last_full;
}

bool wraps_row(const Evidence& page, const std::vector<Slot>& slots, std::span<Slot> row,
               std::size_t columns) {
  return 2 * slots.size() <= columns && std::ranges::all_of(slots, [&](const Slot& slot) {
           const std::string text = compose(page, slot.fragments).text;
           return has_letter(text) && (slot.cell.column > 0 || is_ascii_lower(text[0])) &&
                  std::ranges::any_of(row, [&](const Slot& above) {
                    return above.cell.column == slot.cell.column;
                  });
         });
}

}  // namespace

std::optional<AlignedTable> aligned_table_at(const Evidence& page, std::span<const Band> bands) {
  const Run run = run_at(bands);
  bands = bands.first(run.bands);
  const auto full =
      std::ranges::count_if(bands, [](const Band& band) { return band.fragments.size() > 1; });
  // Wide spaces in running text line up by chance.
  const double needed = bands[0].size * (full > 3 ? 0.9 : 1.5);
  if (full < 2 || std::ranges::none_of(
                      run.gutters, [&](const Interval& gutter) { return gutter.width() > needed; }))
    return std::nullopt;

  const std::size_t columns = run.gutters.size() + 1;
  std::vector<Slot> all;
  std::size_t rows = 0;
  std::size_t row_start = 0;
  for (const Band& band : bands) {
    std::vector<Slot> slots = slots_of(band, run.gutters);
    const std::span row = std::span(all).subspan(row_start);
    if (rows > 0 && band.box.top - (&band - 1)->box.bottom < 0.5 * band.size &&
        wraps_row(page, slots, row, columns)) {
      for (const Slot& slot : slots) {
        Slot& above = *std::ranges::find(row, slot.cell.column,
                                         [](const Slot& other) { return other.cell.column; });
        above.fragments.insert(above.fragments.end(), slot.fragments.begin(), slot.fragments.end());
      }
      continue;
    }
    row_start = all.size();
    for (Slot& slot : slots) slot.cell.row = rows;
    std::ranges::move(slots, std::back_inserter(all));
    ++rows;
  }
  return AlignedTable{table_of(page, std::move(all), rows, columns), run.bands};
}

}  // namespace hushpage::layout
