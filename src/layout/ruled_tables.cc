// Where tables lie, by their borders. A grid's borders touch. Other tables have only rules or
// shaded bands of one width, one below the other.

#include "layout/composition.h"
#include "layout/tables.h"
#include "layout/wording.h"
#include "text/unicode.h"

namespace hushpage::layout {
namespace {

constexpr std::size_t kMostBorders = 2000;  // More are a drawing.

// The boxes around borders that touch, from the top.
std::vector<Box> frames_of(const Borders& borders, double slack) {
  std::vector<Box> rest = borders.across;
  rest.insert(rest.end(), borders.down.begin(), borders.down.end());
  std::vector<Box> frames;
  while (!rest.empty()) {
    std::vector<Box> group{rest.back()};
    frames.push_back(rest.back());
    rest.pop_back();
    for (std::size_t i = 0; i < group.size(); ++i) {
      frames.back() = frames.back().joined(group[i]);
      const Box reach = group[i].padded(slack, slack);
      const auto touching = std::ranges::partition(
          rest, [&](const Box& other) { return other.shared_area(reach) == 0; });
      group.insert(group.end(), touching.begin(), touching.end());
      rest.erase(touching.begin(), touching.end());
    }
  }
  std::ranges::sort(frames, {}, &Box::top);
  return frames;
}

class TableFinder {
 public:
  TableFinder(const Evidence& page, WordIds& words)
      : page_(page),
        words_(words),
        em_(size_of(page, words)),
        borders_(borders_of(page)),
        fragments_(phrases_of(page, words)) {}

  std::vector<Block> take(const std::vector<Box>& charts) && {
    if (borders_.across.size() + borders_.down.size() > kMostBorders) return {};
    const std::vector<Box> frames = frames_of(borders_, em_ / 3);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      if (frames[i].width() < 4 * em_ || is_taken(frames[i])) continue;
      Box region = frames[i];
      Box last = region;
      for (const Box& next : std::span(frames).subspan(i + 1)) {
        if (next.top < region.bottom || next.overlap_across(region) < 0.8 * region.width())
          continue;
        // A rule may pass by a first or last column whose cell spans rows.
        const bool is_left = std::abs(next.left - region.left) < 2 * em_;
        const bool is_right = std::abs(next.right - region.right) < 2 * em_;
        const bool fits = (is_left && is_right) || ((is_left || is_right) && last != frames[i] &&
                                                    next.width() < region.width());
        if (!fits || !are_of_one_table({region.left, last.top, region.right, last.bottom}, next))
          break;
        region = region.joined(last = next);
      }
      double charted = 0;
      for (const Box& chart : charts) charted += chart.shared_area(region);
      if (charted <= 0.03 * region.area()) try_table(region, last != frames[i]);
    }
    return std::move(tables_);
  }

 private:
  bool is_taken(const Box& box) const {
    return std::ranges::any_of(
        taken_, [&](const Box& table) { return table.padded(1, 1).contains(box.centre()); });
  }

  Fragments fragments_at(const Box& box) const {
    Fragments found;
    std::ranges::copy_if(fragments_, std::back_inserter(found), [&](const Fragment& fragment) {
      const double y = fragment.box.centre().y;
      return y > box.top && y < box.bottom && fragment.box.overlap_across(box) > 0;
    });
    return found;
  }

  // Shading has no such rule.
  bool has_ruled_side(const Box& frame) const {
    return std::ranges::any_of(page_.rules, [&](const Box& rule) {
      return rule.height() > em_ && rule.width() < em_ &&
             std::abs(rule.left - frame.left) < em_ / 2 && rule.overlap_down(frame) > em_;
    });
  }

  bool is_heading_or_caption(const Band& band) const {
    return starts_caption(text_of(page_, words_of(band.fragments))) ||
           (band.fragments.size() == 1 && band.size > 1.15 * em_);
  }

  bool are_of_one_table(const Box& above, const Box& below) const {
    const Box gap{above.left, above.bottom, above.right, below.top};
    const Fragments between = fragments_at(gap);
    if (between.empty()) return gap.height() < (has_ruled_side(above) ? 0.6 : 2) * em_;
    if ((has_ruled_side(above) && has_ruled_side(below)) ||
        box_of(between).width() > gap.width() + 2 * em_)
      return false;
    const std::vector<Band> bands = bands_of(between);
    std::size_t rows = 0;
    double y = gap.top;
    for (const Band& band : bands) {
      if (band.box.top - y > 3 * em_ || is_heading_or_caption(band)) return false;
      const bool is_row = !gutters_of(band.fragments, 0.6 * em_).empty();
      const bool is_sentence = band.box.left < gap.left + em_ && band.box.top - y > 0.7 * em_ &&
                               ends_sentence(text_of(page_, words_of(band.fragments)));
      y = band.box.bottom;
      if (!is_row && is_sentence) return false;
      if (!is_row && band.box.width() > 0.8 * gap.width() && bands.size() > 1) return false;
      rows += is_row ? 1 : 0;
    }
    if (rows == 0)
      return gap.height() < 2.6 * em_ ||
             (bands[0].box.left > gap.left + 4 * em_ && bands.size() < 4);
    const auto prose = static_cast<std::size_t>(std::ranges::count_if(between, is_prose));
    return gap.bottom - y < 4 * em_ && (between.size() < 24 || 5 * prose < 3 * between.size()) &&
           (bands.size() < 8 || 5 * rows >= 2 * bands.size());
  }

  // A header may lack the rule above it, and the last row the rule below.
  Box with_open_ends(Box region) const {
    const Fragments inside = fragments_at(region);
    if (inside.empty() || has_ruled_side(region)) return region;
    const std::vector<Band> own = bands_of(inside);
    const std::vector<Interval> gutters = gutters_of(
        std::ranges::max(own, {}, [](const Band& band) { return band.fragments.size(); }).fragments,
        0.6 * em_);
    const auto is_row = [&](const Band& band, double gap) {
      const auto crosses = [&](const Interval& gutter) {
        return std::ranges::any_of(band.fragments, [&](const Fragment& fragment) {
          return fragment.box.left < gutter.from && fragment.box.right > gutter.to;
        });
      };
      return gap < 1.3 * band.size && band.fragments.size() > 1 && !is_heading_or_caption(band) &&
             2 * band.fragments.size() > gutters.size() &&
             band.box.width() < region.width() + 2 * em_ && std::ranges::none_of(gutters, crosses);
    };
    const std::vector<Band> above =
        bands_of(fragments_at({region.left, region.top - 5 * em_, region.right, region.top}));
    for (auto band = above.rbegin();
         band != above.rend() && band - above.rbegin() < 2 &&
         band->fragments.size() >= gutters.size() && is_row(*band, region.top - band->box.bottom);
         ++band)
      region.top = band->box.top;
    const double ruled_bottom = region.bottom;
    for (const Band& band :
         bands_of(fragments_at({region.left, region.bottom, region.right, page_.frame.height}))) {
      const bool wraps = region.bottom > ruled_bottom &&
                         band.box.top - region.bottom < 0.7 * band.size &&
                         band.box.left > region.left + 4 * em_;
      if (!wraps && !is_row(band, band.box.top - region.bottom)) break;
      region.bottom = band.box.bottom;
    }
    return region;
  }

  void try_table(Box region, bool is_stacked) {
    region = with_open_ends(region);
    const Box reach = region.padded(em_ / 3, em_ / 3);
    const auto is_outside = [&](const Box& border) { return !reach.contains(border.centre()); };
    Borders own = borders_;
    std::erase_if(own.across, is_outside);
    std::erase_if(own.down, is_outside);
    std::erase_if(own.joints, [&](const Point& joint) { return !reach.contains(joint); });
    const auto holds = [&](std::size_t id) {
      return region.contains(page_.words[id].box.centre());
    };
    WordIds rest = words_;
    const Fragments inside = phrases_of(page_, take_words(rest, holds));
    if (inside.empty()) return;
    // A box around some text is no table, and neither is a caption in a box.
    const Box text = box_of(inside);
    const bool is_parted = std::ranges::any_of(own.across, [&](const Box& border) {
      return border.top > text.top && border.bottom < text.bottom &&
             border.width() > region.width() / 3;
    });
    std::erase_if(own.down, [&](const Box& border) {
      return border.left < text.left || border.right > text.right;
    });
    // The lines of a form's fields stack up too, but their labels stand beside them.
    const Fragments across = fragments_at(region);
    const auto outside = std::ranges::count_if(across, [&](const Fragment& fragment) {
      return fragment.box.left < region.left - em_ || fragment.box.right > region.right + em_;
    });
    if (own.down.empty() && outside > 0) return;
    std::optional<Block> table = is_stacked || is_parted || own.down.size() > 1
                                     ? table_in(page_, inside, own)
                                     : std::nullopt;
    if (!table) return;
    words_ = std::move(rest);
    std::erase_if(fragments_,
                  [&](const Fragment& fragment) { return region.contains(fragment.box.centre()); });
    taken_.push_back(region);
    table->regions = {{0, region}};
    tables_.push_back(std::move(*table));
  }

  const Evidence& page_;
  WordIds& words_;
  double em_;
  Borders borders_;
  Fragments fragments_;
  std::vector<Box> taken_;
  std::vector<Block> tables_;
};

}  // namespace

std::vector<Block> take_ruled_tables(const Evidence& page, WordIds& words,
                                     const std::vector<Box>& charts) {
  if (page.rules.empty() && page.drawings.empty()) return {};
  return TableFinder(page, words).take(charts);
}

}  // namespace hushpage::layout
