#include "layout/columns.h"

#include <utility>

#include "base/limits.h"
#include "layout/displays.h"
#include "layout/paragraphs.h"
#include "layout/tables.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

struct Split {
  std::size_t bands = 0;
  double x = 0;
};

bool is_finished(const Fragment& fragment) { return fragment.blocks != nullptr; }
bool has_finished(const Band& band) { return std::ranges::any_of(band.fragments, is_finished); }

// What stands on one side of a gutter.
struct Side {
  Side(const Evidence& page, std::span<const Band> bands, double x, bool is_left) {
    Fragments own;
    for (const Band& band : bands) {
      for (const Fragment& fragment : band.fragments) {
        if ((fragment.box.left < x) != is_left) continue;
        has_picture |= is_finished(fragment);
        if (is_finished(fragment)) continue;
        own.push_back(fragment);
        prose += is_prose(fragment) ? 1 : 0;
        unaligned +=
            std::ranges::none_of(band.fragments,
                                 [&](const Fragment& other) {
                                   return (other.box.left < x) != is_left &&
                                          std::abs(other.box.bottom - fragment.box.bottom) <
                                              0.2 * fragment.size;
                                 })
                ? 1
                : 0;
      }
    }
    fragments = own.size();
    const Fragments all = lines_of(std::move(own));
    lines = all.size();
    for (std::size_t i = 1; i < all.size(); ++i) {
      const bool is_close = all[i].box.top - all[i - 1].box.bottom < 1.3 * all[i].size;
      const bool goes_on =
          is_close && runs_on(text_of(page, all[i - 1].words), text_of(page, all[i].words));
      running += goes_on ? 1 : 0;
      if (!goes_on && i > 1 &&
          all[i].box.top - all[i - 1].box.top >
              all[i - 1].box.top - all[i - 2].box.top + 0.3 * all[i].size)
        starts.push_back(all[i].box.bottom);
    }
  }

  bool is_column() const {
    return (prose >= 3 && 5 * prose >= 2 * fragments) ||
           (running >= 4 && 2 * running >= lines && 3 * lines > 2 * fragments);
  }
  // Its lines keep their own heights.
  bool is_aside() const { return has_picture || (fragments >= 2 && 2 * unaligned > fragments); }

  std::size_t fragments = 0, lines = 0, prose = 0, unaligned = 0, running = 0;
  std::vector<double> starts;  // Of paragraphs after the first.
  bool has_picture = false;
};

class Flow {
 public:
  Flow(const Evidence& page, const TypeStyle& body)
      : page_(page), body_(body), body_size_(body.size) {}

  void read(Fragments fragments, std::size_t depth) {
    if (depth > limits::kNesting) return add_in_turn(std::move(fragments));
    const std::vector<Band> all = bands_of(std::move(fragments));
    std::size_t done = 0;
    for (std::size_t at = 0; at < all.size();) {
      const Split split = prose_split_at(std::span(all).subspan(at));
      if (split.bands == 0) {
        ++at;
        continue;
      }
      const std::size_t first = start_of_columns(all, done, at, split.x);
      read_stack(std::span(all).subspan(done, first - done), depth);
      done = at += split.bands;
      read_sides(std::span(all).subspan(first, done - first), split.x, depth);
    }
    read_stack(std::span(all).subspan(done), depth);
  }

  std::vector<Block> blocks;

 private:
  // The widest part of `gutter` that the band leaves free.
  static Interval narrowed(Interval gutter, const Band& band) {
    for (const Fragment& fragment : band.fragments) {
      if (fragment.box.right <= gutter.from || fragment.box.left >= gutter.to) continue;
      const Interval before{gutter.from, fragment.box.left};
      const Interval after{fragment.box.right, gutter.to};
      gutter = before.width() > after.width() ? before : after;
    }
    return gutter;
  }

  bool is_far_below(const Band& above, const Band& below) const {
    return below.box.top - above.box.bottom > 3 * body_size_;
  }

  bool is_ruled_off(const Band& above, const Band& below, double x) const {
    return std::ranges::any_of(page_.rules, [&](const Box& rule) {
      return rule.left < x - 4 * body_size_ && rule.right > x + 4 * body_size_ &&
             rule.bottom > above.box.bottom && rule.top < below.box.top;
    });
  }

  // Columns stand side by side if both are prose, or if one is and the other keeps its own lines.
  // In a table of wrapped cells, both sides start their paragraphs together.
  bool parts_prose(std::span<const Band> bands, double x) const {
    const Side left(page_, bands, x, true);
    const Side right(page_, bands, x, false);
    const auto shared = static_cast<std::size_t>(std::ranges::count_if(left.starts, [&](double y) {
      return std::ranges::any_of(
          right.starts, [&](double other) { return std::abs(other - y) < 0.2 * body_size_; });
    }));
    if (shared >= 2 && 5 * shared >= 4 * std::max(left.starts.size(), right.starts.size()) &&
        left.lines < 5 * (shared + 1))
      return false;
    const auto has_aside = [](const Side& column, const Side& other) {
      return column.is_column() && (column.lines >= 5 || other.has_picture) && other.is_aside() &&
             (other.has_picture || other.starts.size() < 2 ||
              column.starts.size() != other.starts.size());
    };
    return (left.is_column() && right.is_column()) || has_aside(left, right) ||
           has_aside(right, left);
  }

  // The headings of what follows the columns may leave their gutter free by chance.
  std::size_t without_next_section(std::span<const Band> bands) const {
    std::size_t count = bands.size();
    for (std::size_t i = count - 1;
         i > 0 && std::ranges::none_of(bands[i].fragments, is_prose) && !has_finished(bands[i]);
         --i) {
      if (bands[i].size > 1.1 * body_size_ &&
          bands[i].box.top - bands[i - 1].box.bottom > 0.8 * body_size_)
        count = i;
    }
    return count;
  }

  Split prose_split_at(std::span<const Band> bands) const {
    constexpr std::size_t kLongestLook = 400;
    const double narrowest = 0.7 * body_size_;
    Split best;
    const auto has_words = [](const Fragment& fragment) { return fragment.words.size() >= 3; };
    if (std::ranges::none_of(bands[0].fragments, has_words)) return best;
    for (Interval gutter : gutters_of(bands[0].fragments, narrowest)) {
      std::size_t count = 1;
      for (; count < std::min(bands.size(), kLongestLook); ++count) {
        const Interval left = narrowed(gutter, bands[count]);
        if (left.width() < narrowest || is_far_below(bands[count - 1], bands[count]) ||
            is_ruled_off(bands[count - 1], bands[count], gutter.middle()))
          break;
        gutter = left;
      }
      count = without_next_section(bands.first(count));
      if (count > best.bands && parts_prose(bands.first(count), gutter.middle()))
        best = {count, gutter.middle()};
    }
    return best;
  }

  // One column may begin above the other, with a heading or beside a picture.
  std::size_t start_of_columns(const std::vector<Band>& bands, std::size_t done, std::size_t at,
                               double x) const {
    const auto crosses = [&](const Fragment& fragment) {
      return fragment.box.left < x && fragment.box.right > x;
    };
    while (at > done && std::ranges::none_of(bands[at - 1].fragments, crosses) &&
           !is_ruled_off(bands[at - 1], bands[at], x) &&
           std::ranges::count_if(bands[at - 1].fragments, is_finished) < 2 &&
           !is_far_below(bands[at - 1], bands[at]))
      --at;
    return at;
  }

  void read_sides(std::span<const Band> bands, double x, std::size_t depth) {
    const Fragments all = fragments_in(bands);
    const bool is_right_to_left = reads_right_to_left(page_, all);
    std::array<Fragments, 2> sides;
    for (const Fragment& fragment : all)
      sides[(fragment.box.left < x) == is_right_to_left ? 1 : 0].push_back(fragment);
    for (Fragments& side : sides) read(std::move(side), depth + 1);
  }

  // Such as an address at one margin and a reference at the other.
  static bool are_loose_blocks(const Block& block, const std::vector<Interval>& gutters,
                               double size) {
    const auto is_paired = [](const Cell& cell) {
      return cell.text.ends_with(':') || !has_letter(cell.text);
    };
    const Table& table = block.table;
    const auto empty = static_cast<std::size_t>(std::ranges::count(table.cells, "", &Cell::text));
    const auto paired =
        static_cast<std::size_t>(std::ranges::count_if(table.cells, is_paired)) - empty;
    const bool are_far_apart = std::ranges::all_of(gutters, [&](const Interval& gutter) {
      return gutter.width() > (table.columns == 2 ? 10 : 5) * size;
    });
    // Of three, no line crosses them all.
    return gutters.size() + 1 == table.columns && are_far_apart && 2 * paired < table.rows &&
           (table.columns == 2 || (table.columns == 3 && empty >= table.rows));
  }

  // Of two blocks side by side, one may be the longer.
  static std::size_t lines_that_go_on(const Band& last, std::span<const Band> bands, double x) {
    std::size_t count = 0;
    for (const Band* above = &last; count < bands.size(); above = &bands[count++]) {
      const Box& box = bands[count].box;
      if ((box.left < x && box.right > x) || box.top - above->box.bottom > 0.7 * above->size) break;
    }
    return count;
  }

  // A picture or a table, and whatever stands beside it.
  void read_finished(const Band& band, std::size_t depth) {
    const std::vector<Interval> gutters = gutters_of(band.fragments, 0);
    const auto widest = std::ranges::max_element(gutters, {}, &Interval::width);
    if (widest == gutters.end()) return add_in_turn(band.fragments);
    read_sides({&band, 1}, widest->middle(), depth);
  }

  // Gives the number of bands that it has read.
  std::size_t read_display(std::span<const Band> bands, Fragments& prose) {
    const bool goes_on = !prose.empty() && is_prose(prose.back()) &&
                         !ends_sentence(text_of(page_, prose.back().words)) &&
                         bands[0].box.top - prose.back().box.bottom < 0.45 * bands[0].size &&
                         std::abs(bands[0].box.left - prose.back().box.left) < 2 * bands[0].size;
    const std::size_t code = goes_on ? 0 : code_at(page_, bands, body_);
    const std::size_t count = code > 0 || goes_on ? code : formula_at(page_, bands);
    if (count == 0) return 0;
    add_paragraphs(std::exchange(prose, {}));
    blocks.push_back((code > 0 ? code_of : formula_of)(page_, fragments_in(bands.first(count))));
    return count;
  }

  // Whether the bands are lines with gaps in them, as in a list, and not blocks side by side.
  bool are_lines(std::span<const Band> bands, double x) const {
    return are_contents(page_, bands) ||
           std::ranges::all_of(fragments_in(bands), [&](const Fragment& fragment) {
             return fragment.box.left > x ||
                    (fragment.words.size() == 1 && fragment.box.width() < 2.5 * fragment.size);
           });
  }

  // Gives the number of bands that it has read.
  std::size_t read_aligned(std::span<const Band> bands, Fragments& prose, std::size_t depth) {
    AlignedRun run = aligned_run_at(page_, bands);
    const std::span taken = bands.first(run.bands);
    const Fragments fragments = fragments_in(taken);
    const std::vector<Interval> gutters =
        gutters_of(fragments, (run.bands > 1 ? 0.9 : 1.5) * taken[0].size);
    const double x = gutters.empty() ? 0 : std::ranges::max(gutters, {}, &Interval::width).middle();
    if (run.table && !are_loose_blocks(*run.table, gutters, taken[0].size)) {
      add_paragraphs(std::exchange(prose, {}));
      blocks.push_back(std::move(*run.table));
    } else if (!gutters.empty() && lines_of(fragments).size() > 1 && !are_lines(taken, x)) {
      add_paragraphs(std::exchange(prose, {}));
      run.bands += lines_that_go_on(taken.back(), bands.subspan(run.bands), x);
      read_sides(bands.first(run.bands), x, depth);
    } else {
      prose.insert(prose.end(), fragments.begin(), fragments.end());
    }
    return run.bands;
  }

  void read_stack(std::span<const Band> bands, std::size_t depth) {
    while (!bands.empty()) {
      std::span text(bands.begin(), std::ranges::find_if(bands, has_finished));
      bands = bands.subspan(text.size());
      Fragments prose;
      while (!text.empty()) {
        const std::size_t shown = read_display(text, prose);
        text = text.subspan(shown > 0 ? shown : read_aligned(text, prose, depth));
      }
      add_paragraphs(prose);
      if (bands.empty()) return;
      read_finished(bands[0], depth);
      bands = bands.subspan(1);
    }
  }

  // From the top, where nothing parts them.
  void add_in_turn(Fragments fragments) {
    std::ranges::stable_sort(fragments, {},
                             [](const Fragment& fragment) { return fragment.box.top; });
    Fragments prose;
    for (Fragment& fragment : fragments) {
      if (!is_finished(fragment)) {
        prose.push_back(std::move(fragment));
        continue;
      }
      add_paragraphs(std::exchange(prose, {}));
      std::ranges::move(*fragment.blocks, std::back_inserter(blocks));
    }
    add_paragraphs(prose);
  }

  void add_paragraphs(const Fragments& column) {
    std::ranges::move(paragraphs_of(page_, column, body_), std::back_inserter(blocks));
  }

  const Evidence& page_;
  const TypeStyle& body_;
  double body_size_;
};

}  // namespace

std::vector<Block> read_columns(const Evidence& page, Fragments fragments, const TypeStyle& body) {
  Flow flow(page, body);
  flow.read(std::move(fragments), 0);
  return std::move(flow.blocks);
}

}  // namespace hushpage::layout
