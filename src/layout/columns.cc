#include "layout/columns.h"

#include <utility>

#include "base/limits.h"
#include "layout/paragraphs.h"
#include "layout/tables.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

struct Split {
  std::size_t bands = 0;
  double x = 0;
};

class Flow {
 public:
  Flow(const Evidence& page, double body_size) : page_(page), body_size_(body_size) {}

  void read(Fragments fragments, std::size_t depth) {
    if (depth > limits::kNesting) return add_paragraphs(fragments);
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
  static bool is_prose(const Fragment& fragment) {
    return fragment.box.width() > 11 * fragment.size && fragment.words.size() >= 3;
  }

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

  bool is_ruled_off(const Band& above, const Band& below, double x) const {
    return std::ranges::any_of(page_.rules, [&](const Box& rule) {
      return rule.left < x - 4 * body_size_ && rule.right > x + 4 * body_size_ &&
             rule.bottom > above.box.bottom && rule.top < below.box.top;
    });
  }

  // Columns stand side by side if both are prose, or if one is and the other keeps its own lines.
  static bool parts_prose(std::span<const Band> bands, double x) {
    std::array<std::size_t, 2> all{};
    std::array<std::size_t, 2> prose{};
    std::array<std::size_t, 2> unaligned{};
    for (const Band& band : bands) {
      for (const Fragment& fragment : band.fragments) {
        const std::size_t side = fragment.box.left < x ? 0 : 1;
        ++all[side];
        prose[side] += is_prose(fragment) ? 1 : 0;
        unaligned[side] +=
            std::ranges::none_of(band.fragments,
                                 [&](const Fragment& other) {
                                   return (other.box.left < x) != (side == 0) &&
                                          std::abs(other.box.bottom - fragment.box.bottom) <
                                              0.2 * fragment.size;
                                 })
                ? 1
                : 0;
      }
    }
    const auto is_column = [&](std::size_t side) {
      return prose[side] >= 3 && 5 * prose[side] >= 2 * all[side];
    };
    const auto has_aside = [&](std::size_t side) {
      return is_column(side) && prose[side] >= 5 && all[1 - side] >= 3 &&
             2 * unaligned[1 - side] > all[1 - side];
    };
    return (is_column(0) && is_column(1)) || has_aside(0) || has_aside(1);
  }

  Split prose_split_at(std::span<const Band> bands) const {
    constexpr std::size_t kLongestLook = 400;
    const double narrowest = 0.7 * body_size_;
    Split best;
    if (std::ranges::none_of(bands[0].fragments, is_prose)) return best;
    for (Interval gutter : gutters_of(bands[0].fragments, narrowest)) {
      std::size_t count = 1;
      for (; count < std::min(bands.size(), kLongestLook); ++count) {
        const Interval left = narrowed(gutter, bands[count]);
        if (left.width() < narrowest ||
            is_ruled_off(bands[count - 1], bands[count], gutter.middle()))
          break;
        gutter = left;
      }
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
           !is_ruled_off(bands[at - 1], bands[at], x))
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
  static bool is_two_blocks(const Block& block, const std::vector<Interval>& gutters, double size) {
    const auto is_paired = [](const Cell& cell) {
      return cell.text.ends_with(':') || !has_letter(cell.text);
    };
    return block.table.columns == 2 && gutters.size() == 1 && gutters[0].width() > 10 * size &&
           2 * static_cast<std::size_t>(std::ranges::count_if(block.table.cells, is_paired)) <
               block.table.rows;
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

  void read_stack(std::span<const Band> bands, std::size_t depth) {
    Fragments prose;
    while (!bands.empty()) {
      std::optional<AlignedTable> table = aligned_table_at(page_, bands);
      const std::span taken = bands.first(table ? table->bands : 1);
      bands = bands.subspan(taken.size());
      const Fragments fragments = fragments_in(taken);
      const std::vector<Interval> gutters = gutters_of(fragments, 1.5 * taken[0].size);
      if (table && !is_two_blocks(table->block, gutters, taken[0].size)) {
        add_paragraphs(std::exchange(prose, {}));
        blocks.push_back(std::move(table->block));
      } else if (!gutters.empty() && lines_of(fragments).size() > 1) {
        add_paragraphs(std::exchange(prose, {}));
        const double x = std::ranges::max(gutters, {}, &Interval::width).middle();
        const std::size_t further = lines_that_go_on(taken.back(), bands, x);
        read_sides({taken.data(), taken.size() + further}, x, depth);
        bands = bands.subspan(further);
      } else {
        prose.insert(prose.end(), fragments.begin(), fragments.end());
      }
    }
    add_paragraphs(prose);
  }

  void add_paragraphs(const Fragments& column) {
    std::ranges::move(paragraphs_of(page_, column, body_size_), std::back_inserter(blocks));
  }

  const Evidence& page_;
  double body_size_;
};

}  // namespace

std::vector<Block> read_columns(const Evidence& page, Fragments fragments, double body_size) {
  Flow flow(page, body_size);
  flow.read(std::move(fragments), 0);
  return std::move(flow.blocks);
}

}  // namespace hushpage::layout
