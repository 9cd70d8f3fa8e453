#include "sources/pages/reasons.h"

#include <map>

#include "evidence/lettering.h"
#include "image/colours.h"
#include "image/warp.h"

namespace hushpage::pages {
namespace {

// The places of a page where nothing is printed, on a coarse grid. Lengths are in its units.
class BlankPaper {
 public:
  BlankPaper(const PageImage& page, double cell)
      : cell_(cell),
        columns_(static_cast<std::size_t>(page.width / cell)),
        rows_(static_cast<std::size_t>(page.height / cell)),
        is_used_(columns_ * rows_) {
    constexpr int kGrain = 40;  // Of scanned paper.
    for (std::size_t i = 0; i < is_used_.size(); ++i) {
      const PixelBox part(page.to_pixels().bounds(box_at(i % columns_, i / columns_, 1, 1)),
                          page.pixels);
      for (std::size_t y = part.top; y < part.bottom && !is_used_[i]; ++y) {
        for (std::size_t x = part.left; x < part.right; ++x) {
          const std::uint8_t* pixel = page.pixels.at(x, y);
          if (pixel[0] + pixel[1] + pixel[2] < 3 * 128 ||
              colour_distance(pixel, page.pixels.at(part.left, part.top)) > kGrain)
            is_used_[i] = true;
        }
      }
    }
  }

  // The nearest blank box of that size. A printer cuts off the page's edge, so that is left free.
  std::optional<Box> nearest(const Box& to, double width, double height) const {
    constexpr std::size_t kEdge = 4;
    const auto across = static_cast<std::size_t>(std::ceil(width / cell_));
    const auto down = static_cast<std::size_t>(std::ceil(height / cell_));
    std::optional<Box> best;
    double least = HUGE_VAL;
    std::vector<std::size_t> blank_above(columns_);
    for (std::size_t y = kEdge; y + kEdge < rows_; ++y) {
      for (std::size_t x = kEdge, run = 0; x + kEdge < columns_; ++x) {
        blank_above[x] = is_used_[y * columns_ + x] ? 0 : blank_above[x] + 1;
        run = blank_above[x] >= down ? run + 1 : 0;
        if (run < across) continue;
        const Box box = box_at(x + 1 - across, y + 1 - down, across, down);
        const double distance = gap_between(box, to) +
                                std::abs(box.centre().y - to.centre().y) / 2 +
                                std::abs(box.left - to.left) / 1000;
        if (distance < least) best = box;
        least = std::min(least, distance);
      }
    }
    return best;
  }

  void use(const Box& box) {
    const PixelBox part(Affine::scale(1 / cell_, 1 / cell_).bounds(box), columns_, rows_);
    for (std::size_t y = part.top; y < part.bottom; ++y) {
      for (std::size_t x = part.left; x < part.right; ++x) is_used_[y * columns_ + x] = true;
    }
  }

  static double gap_between(const Box& a, const Box& b) {
    return std::hypot(std::max(-a.overlap_across(b), 0.0), std::max(-a.overlap_down(b), 0.0));
  }

 private:
  Box box_at(std::size_t x, std::size_t y, std::size_t across, std::size_t down) const {
    return Affine::scale(cell_, cell_)
        .bounds({static_cast<double>(x), static_cast<double>(y), static_cast<double>(x + across),
                 static_cast<double>(y + down)});
  }

  double cell_;
  std::size_t columns_, rows_;
  std::vector<bool> is_used_;
};

Box level_box(const Quad& outline) { return bounds_of(Affine::turn(-angle_of(outline))(outline)); }

// Seven points on A4. A small page gets 20 pixels, or down to 12 where its own print is as coarse.
double least_line(const PageImage& page, const Cover& cover) {
  const double pixel = 1 / page.to_pixels().magnification();
  double lowest = HUGE_VAL;
  for (const Bar& bar : cover.bars) lowest = std::min(lowest, level_box(bar.outline).height());
  return std::max(std::max(page.width, page.height) / 120,
                  std::clamp(0.6 * lowest, 12 * pixel, 20 * pixel));
}

class ReasonWriter {
 public:
  ReasonWriter(const PageImage& burnt, Cover& cover)
      : burnt_(burnt), cover_(cover), line_(least_line(burnt, cover)) {}

  void write(const std::string& reason, Bar& bar) {
    const std::string whole = bar.label + (bar.label.empty() ? "" : " ") + reason;
    const Box size = level_box(bar.outline);
    const double rim = size.height() / 4;
    if (size.height() - rim >= line_ &&
        size.width() - rim >= evidence::label_width(whole) * line_) {
      bar.label = whole;
      return;
    }
    if (!numbers_.contains(reason)) {
      const Box near = bounds_of(bar.outline);
      const std::optional<Box> beside = room_for(reason, near, 0);
      if (beside && BlankPaper::gap_between(*beside, near) < line_ / 2 &&
          beside->overlap_down(near) > line_ / 2)
        return add_note(reason, *beside, bar);
      const std::string number = std::to_string(numbers_.size() + 1);
      const std::string note = "[" + number + "] " + reason;
      const std::optional<Box> elsewhere = room_for(note, near, line_ / 2);
      // A page without blank paper has only the bar, however small.
      numbers_[reason] = elsewhere ? "[" + number + "]" : reason;
      if (elsewhere) add_note(note, *elsewhere, bar);
    }
    bar.label += (bar.label.empty() ? "" : " ") + numbers_[reason];
  }

 private:
  // With a `margin` above and below, it is not squeezed between two lines.
  std::optional<Box> room_for(const std::string& text, const Box& near, double margin) {
    if (!paper_) paper_.emplace(burnt_, line_ / 3);
    const std::optional<Box> room = paper_->nearest(
        near, (evidence::label_width(text) + 0.5) * line_, 1.3 * line_ + 2 * margin);
    if (room) return room->padded(0, -margin);
    return margin > 0 ? room_for(text, near, 0) : std::nullopt;
  }

  void add_note(const std::string& text, const Box& place, const Bar& bar) {
    paper_->use(place);
    cover_.notes.push_back({corners_of(place), text, bar.removal, true});
  }

  const PageImage& burnt_;
  Cover& cover_;
  const double line_;  // The least height of legible type.
  std::optional<BlankPaper> paper_;
  std::map<std::string, std::string> numbers_;  // What a short bar shows for each reason.
};

}  // namespace

void add_reasons(std::span<const Removal> removals, const PageImage& burnt, Cover& cover) {
  std::vector<Bar*> longest(removals.size());
  for (Bar& bar : cover.bars) {
    Bar*& best = longest[bar.removal];
    if (best == nullptr || level_box(bar.outline).width() > level_box(best->outline).width())
      best = &bar;
  }
  ReasonWriter writer(burnt, cover);
  for (std::size_t i = 0; i < removals.size(); ++i) {
    if (!removals[i].reason.empty() && longest[i] != nullptr)
      writer.write(removals[i].reason, *longest[i]);
  }
}

}  // namespace hushpage::pages
