#include "sources/pages/bars.h"

#include "base/fail.h"
#include "evidence/lettering.h"
#include "layout/box_index.h"

namespace hushpage::pages {
namespace {

// In ems. The least padding covers a scan's blur. The rest shrinks where a kept word is close.
constexpr double kLeastPadding = 0.07;
constexpr double kPaddingAcross = 0.18;
constexpr double kPaddingDown = 0.1;
constexpr double kClearance = 0.2;
constexpr double kWidestGap = 2.5;

// The words of one value on one line, which get one bar. Its boxes are turned level.
struct WordRun {
  explicit WordRun(const PlacedWord& word)
      : angle(word.angle), size(word.size), ink(level(word.ink())), band(level(word.band())) {}

  Box level(const Quad& quad) const { return bounds_of(Affine::turn(-angle)(quad)); }

  bool take(const PlacedWord& word) {
    const Box next = level(word.band());
    if (angle_between(angle, word.angle) > 5 ||
        band.overlap_down(next) < std::min(size, word.size) / 2 ||
        -band.overlap_across(next) > kWidestGap * size)
      return false;
    ink = ink.joined(level(word.ink()));
    band = band.joined(next);
    return true;
  }

  double angle, size;
  Box ink, band;
};

void shrink_away_from(const Box& neighbour, const Box& core, Box& bar) {
  if (neighbour.shared_area(bar) <= 0) return;
  const Point middle = neighbour.centre();
  if (middle.y < core.top) {
    bar.top = std::min(core.top, neighbour.bottom);
  } else if (middle.y > core.bottom) {
    bar.bottom = std::max(core.bottom, neighbour.top);
  } else if (middle.x < core.left) {
    bar.left = std::min(core.left, neighbour.right);
  } else if (middle.x > core.right) {
    bar.right = std::max(core.right, neighbour.left);
  }
}

// The strip through a word's middle. A word goes if a bar touches it, so that the searchable layer
// has no text under a bar.
Quad middle_of(const PlacedWord& word) {
  if (word.is_from_model) return word.ink();
  const double inset = 0.4 * word.width / static_cast<double>(word.text.size());
  const double y = word.size / 2 - word.rise;
  return word.to_page()(
      corners_of({inset, y - word.size / 10, word.width - inset, y + word.size / 10}));
}

// The part of `quad` that `bar` covers, and all of it, where the bar is level.
std::pair<double, double> covered_area(const Quad& bar, const Quad& quad) {
  const Affine level = Affine::turn(-angle_of(bar));
  const Box box = bounds_of(level(quad));
  return {bounds_of(level(bar)).shared_area(box), box.area()};
}

std::vector<Box> boxes_of(const std::vector<PlacedWord>& words) {
  std::vector<Box> boxes;
  boxes.reserve(words.size());
  for (const PlacedWord& word : words)
    boxes.push_back(bounds_of(word.ink()).joined(bounds_of(word.band())));
  return boxes;
}

class BarPlanner {
 public:
  BarPlanner(const PageRecord& record, std::span<const Removal> removals)
      : record_(record), removals_(removals), index_(boxes_of(record.words)) {
    cover_.takers.resize(record.words.size());
  }

  Cover run() && {
    std::vector<std::vector<std::size_t>> words;
    for (std::size_t i = 0; i < removals_.size(); ++i) {
      words.push_back(removals_[i].finding->words);
      for (const std::size_t id : words[i]) take(id, i);
    }
    for (std::size_t i = 0; i < removals_.size(); ++i) {
      for (const Quad& region : removals_[i].finding->regions) add_region(region, i, words[i]);
    }
    for (std::size_t i = 0; i < removals_.size(); ++i) add_words(words[i], i);
    for (const Bar& bar : cover_.bars) {
      for (const std::size_t id : index_.touching(bounds_of(bar.outline))) {
        if (!cover_.takers[id] && covered_area(bar.outline, middle_of(record_.words[id])).first > 0)
          take(id, bar.removal);
      }
    }
    return std::move(cover_);
  }

 private:
  void take(std::size_t word, std::size_t removal) {
    if (!cover_.takers[word]) cover_.takers[word] = removal;
  }

  void add_bar(const Quad& outline, std::size_t removal) {
    const Box page{0, 0, record_.page.width, record_.page.height};
    if (!(bounds_of(outline).shared_area(page) > 0))
      fail(ErrorCode::verification, "a finding on page ", record_.page.report.number,
           " has no area on the page");
    cover_.bars.push_back({outline, removals_[removal].label, removal});
  }

  // A word that sticks out of a reviewer's rectangle goes whole.
  void add_region(const Quad& region, std::size_t removal, std::vector<std::size_t>& words) {
    if (removals_[removal].finding->rule != Rule::rectangle) return add_bar(region, removal);
    const Box page{0, 0, record_.page.width, record_.page.height};
    const double margin = std::min(page.right, page.bottom) / 600;
    add_bar(corners_of(bounds_of(region).padded(margin, margin)), removal);
    for (const std::size_t id : index_.touching(bounds_of(region))) {
      const PlacedWord& word = record_.words[id];
      if (cover_.takers[id] || covered_area(region, word.ink()).first <= 0) continue;
      take(id, removal);
      const auto [covered, all] = covered_area(cover_.bars.back().outline, word.ink());
      if (covered < 0.999 * all && !word.is_from_model) words.push_back(id);
    }
  }

  void add_words(const std::vector<std::size_t>& words, std::size_t removal) {
    std::vector<WordRun> runs;
    for (const std::size_t id : words) {
      const PlacedWord& word = record_.words[id];
      if (std::ranges::none_of(runs, [&](WordRun& run) { return run.take(word); }))
        runs.emplace_back(word);
    }
    for (const WordRun& run : runs) {
      const double em = run.size;
      const Box core = run.ink.padded(kLeastPadding * em, kLeastPadding * em);
      Box bar = run.ink.joined(run.band).padded(kPaddingAcross * em, kPaddingDown * em);
      for (const std::size_t id :
           index_.touching(Affine::turn(run.angle).bounds(bar.padded(em, em)))) {
        if (!cover_.takers[id] && !record_.words[id].is_from_model)
          shrink_away_from(run.level(record_.words[id].ink()).padded(kClearance * em, em / 10),
                           core, bar);
      }
      add_bar(Affine::turn(run.angle)(corners_of(bar)), removal);
    }
  }

  const PageRecord& record_;
  std::span<const Removal> removals_;
  layout::BoxIndex index_;  // Of the words.
  Cover cover_;
};

}  // namespace

Cover cover_of(const PageRecord& record, std::span<const Removal> removals) {
  return BarPlanner(record, removals).run();
}

void burn(std::span<const Bar> bars, PageImage& page) {
  const Affine to_pixels = page.to_pixels();
  constexpr Colour kBlack = {0, 0, 0};
  constexpr Colour kWhite = {255, 255, 255};
  for (const Bar& bar : bars)
    fill(page.pixels, to_pixels(bar.outline), bar.is_note ? kWhite : kBlack);
  for (const Bar& bar : bars) {
    // Within the bar, so that every pixel of the label is blended with the bar's own.
    const Affine onto = Affine::turn(angle_of(bar.outline));
    const Box box = bounds_of(onto.inverse()(to_pixels(bar.outline)));
    const double inset = std::max(box.height() / 8, 2.0);
    if (!bar.label.empty() && box.width() > 4 * inset)
      evidence::write_label(page.pixels, bar.label, onto(corners_of(box.padded(-inset, -inset))),
                            bar.is_note ? kBlack : kWhite);
  }
}

}  // namespace hushpage::pages
