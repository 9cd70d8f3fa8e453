#include "layout/tables.h"
#include "layout/wording.h"

namespace hushpage::layout {
namespace {

constexpr double kNarrowestGap = 0.6;  // In ems.

std::size_t column_at(const std::vector<Interval>& gutters, double x) {
  return static_cast<std::size_t>(
      std::ranges::count_if(gutters, [&](const Interval& gutter) { return gutter.middle() < x; }));
}

struct Run {
  std::size_t bands = 1;
  std::vector<Interval> gutters;
};

// A band that crosses a few gutters has cells that span; one that crosses most ends the table.
Run run_at(const Evidence& page, std::span<const Band> bands) {
  const double narrowest = kNarrowestGap * bands[0].size;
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
    const std::vector<Interval> left_open = gutters_of(with_band, narrowest / 2);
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
    const bool wraps = gap < 0.5 && run.bands == last_full.bands &&
                       (column_at(run.gutters, band.box.left) > 0 ||
                        (band.box.right < run.gutters[0].to &&
                         is_in_lower_case(text_of(page, band.fragments[0].words))));
    if (is_full || wraps) last_full = {run.bands + 1, run.gutters};
  }
  return last_full;
}

}  // namespace

AlignedRun aligned_run_at(const Evidence& page, std::span<const Band> bands) {
  const Run run = run_at(page, bands);
  bands = bands.first(run.bands);
  const auto full =
      std::ranges::count_if(bands, [](const Band& band) { return band.fragments.size() > 1; });
  // Wide spaces in running text line up by chance.
  const double needed = bands[0].size * (full > 3 ? 0.9 : 1.5);
  if (full < 2 || std::ranges::none_of(
                      run.gutters, [&](const Interval& gutter) { return gutter.width() > needed; }))
    return {1};
  return {run.bands, table_in(page, fragments_in(bands), {})};
}

}  // namespace hushpage::layout
