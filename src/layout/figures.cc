#include "layout/figures.h"

#include <map>
#include <set>

#include "evidence/ink.h"
#include "layout/box_index.h"
#include "layout/composition.h"
#include "layout/wording.h"

namespace hushpage::layout {
namespace {

std::vector<Box> boxes_of(const Fragments& fragments) {
  std::vector<Box> boxes;
  boxes.reserve(fragments.size());
  for (const Fragment& fragment : fragments) boxes.push_back(fragment.box);
  return boxes;
}

// Bars are of one thickness and stand on one line, and their lengths differ. So do shaded lines of
// text, but those are full of words.
void add_bars(const Evidence& page, bool are_upright, std::vector<Box>& marks) {
  std::map<std::pair<long, long>, std::vector<Box>> groups;
  for (const auto& [kind, box, colour] : page.drawings) {
    if (kind != Drawing::Kind::fill || colour == 0xFFFFFF) continue;
    groups[{std::lround(are_upright ? box.bottom : box.left),
            std::lround(are_upright ? box.width() : box.height())}]
        .push_back(box);
  }
  for (const auto& [key, bars] : groups) {
    std::set<long> lengths;
    for (const Box& bar : bars)
      lengths.insert(std::lround(are_upright ? bar.height() : bar.width()));
    if (lengths.size() < 3) continue;
    double area = 0;
    double written = 0;
    for (const Box& bar : bars) {
      area += bar.area();
      for (const PageWord& word : page.words) written += word.box.shared_area(bar);
    }
    if (written > 0.25 * area) continue;
    marks.insert(marks.end(), bars.begin(), bars.end());
    // The line that they stand on holds them together, however far apart they are.
    Box base = bars[0];
    for (const Box& bar : bars) base = base.joined(bar);
    marks.push_back(are_upright ? Box{base.left, base.bottom - 1, base.right, base.bottom}
                                : Box{base.left, base.top, base.left + 1, base.bottom});
  }
}

class FigureFinder {
 public:
  FigureFinder(const Evidence& page, const WordIds& words, double em)
      : page_(page),
        em_(em),
        fragments_(phrases_of(page, words)),
        index_(boxes_of(fragments_)),
        roles_(fragments_.size(), Role::label) {
    for (std::size_t i = 0; i < fragments_.size(); ++i) {
      const Fragment& fragment = fragments_[i];
      const std::string text = text_of(page, fragment.words);
      if (starts_caption(text) || starts_note(text) ||
          (fragment.words.size() >= 7 && fragment.box.width() > 16 * fragment.size &&
           fragment.size > 0.7 * em) ||
          fragment.size > 1.3 * em)
        spread_text(i);
    }
  }

  // `is_drawn`: it is made of marks, and so has its labels and axes around it.
  void add(Box box, bool is_drawn) {
    if (std::min(box.width(), box.height()) < 2 * em_ && !is_drawn) return;
    if (std::ranges::any_of(figures_, [&](const Figure& known) {
          return known.box.shared_area(box) > 0.7 * box.area();
        }))
      return;
    if (count_text_in(box) > 2) return;  // A background.
    if (is_drawn) box = with_axes(box);
    if (std::min(box.width(), box.height()) < 2 * em_ ||
        std::max(box.width(), box.height()) < 4 * em_)
      return;
    Figure figure{box};
    for (bool may_grow = is_drawn || !holds_writing(box); may_grow;)
      may_grow = take_labels(figure, is_drawn ? 1.8 * em_ : 0);
    for (auto known = figures_.begin(); known != figures_.end();) {
      if (known->box.padded(em_ / 2, em_ / 2).shared_area(figure.box) == 0 || !is_drawn ||
          count_text_in(known->box.joined(figure.box)) > 0) {
        ++known;
        continue;
      }
      figure.box = figure.box.joined(known->box);
      std::ranges::move(known->labels, std::back_inserter(figure.labels));
      known = figures_.erase(known);
    }
    figures_.push_back(std::move(figure));
  }

  std::vector<Block> take(WordIds& words) && {
    std::vector<Block> blocks;
    std::set<std::size_t> taken;
    for (const Figure& figure : figures_) {
      Block& block =
          blocks.emplace_back(block_of(compose(page_, figure.labels, true), BlockKind::picture));
      block.regions = {{0, figure.box}};
      for (const WordSpan& span : block.words) taken.insert(span.word);
    }
    std::erase_if(words, [&](std::size_t id) { return taken.contains(id); });
    return blocks;
  }

 private:
  enum class Role { label, text, taken };
  struct Figure {
    Box box;
    Fragments labels;
  };

  // A paragraph's short lines are text like its long ones.
  void spread_text(std::size_t first) {
    std::vector<std::size_t> open{first};
    roles_[first] = Role::text;
    while (!open.empty()) {
      const Fragment& line = fragments_[open.back()];
      open.pop_back();
      for (const std::size_t i :
           index_.touching(line.box.padded(1.5 * line.size, 0.7 * line.size))) {
        const Fragment& other = fragments_[i];
        const bool is_aligned = std::abs(other.box.left - line.box.left) < 1.5 * line.size ||
                                std::abs(other.box.centre().x - line.box.centre().x) < line.size ||
                                other.box.overlap_down(line.box) > line.size / 2;
        if (roles_[i] != Role::label || !is_aligned ||
            std::abs(other.size - line.size) > 0.06 * line.size ||
            is_figure(text_of(page_, other.words)))
          continue;
        roles_[i] = Role::text;
        open.push_back(i);
      }
    }
  }

  std::size_t count_text_in(const Box& box) const {
    return std::ranges::count_if(index_.touching(box), [&](std::size_t i) {
      return roles_[i] == Role::text &&
             fragments_[i].box.shared_area(box) > 0.3 * fragments_[i].box.area();
    });
  }

  // On a scan, a shadow or a signature passes for a picture. What stands there is no label.
  bool holds_writing(const Box& box) const {
    std::ptrdiff_t lead = 0;
    for (const std::size_t i : index_.touching(box)) {
      const WordIds& words = fragments_[i].words;
      lead +=
          words.size() > 1 && page_.words[words[0]].is_sound() && !is_figure(text_of(page_, words))
              ? 2
              : -1;
    }
    return page_.drawings.empty() && lead > 0;
  }

  Box with_axes(Box box) const {
    constexpr std::size_t kMostParts = 5000;
    std::vector<Box> parts = page_.rules;
    for (const Drawing& drawing : page_.drawings) {
      if (drawing.kind != Drawing::Kind::fill || drawing.colour != 0xFFFFFF)
        parts.push_back(drawing.box);
    }
    for (int round = 0; round < 8 && parts.size() < kMostParts; ++round) {
      const std::size_t text = count_text_in(box);
      const double reach = std::min(box.width(), box.height()) > 2 * em_ ? 2 * em_ : em_ / 4;
      const auto joins = [&](const Box& part) {
        const Box both = box.joined(part);
        if (part.shared_area(box.padded(reach, reach)) == 0 ||
            both.area() > page_.width * page_.height / 2 || count_text_in(both) > text)
          return false;
        box = both;
        return true;
      };
      if (std::erase_if(parts, joins) == 0) break;
    }
    return box;
  }

  bool take_labels(Figure& figure, double reach) {
    const std::size_t before = figure.labels.size();
    const std::size_t text = count_text_in(figure.box);
    for (const std::size_t i : index_.touching(figure.box.padded(reach, reach))) {
      const Fragment& fragment = fragments_[i];
      const Box both = figure.box.joined(fragment.box);
      const bool is_inside = figure.box.shared_area(fragment.box) > 0.6 * fragment.box.area();
      const bool may_be_heading =
          page_.words[fragment.words[0]].is_bold && fragment.size > 0.95 * em_;
      if (roles_[i] != Role::label ||
          (!is_inside && (reach == 0 || may_be_heading || count_text_in(both) > text)))
        continue;
      roles_[i] = Role::taken;
      figure.box = both;
      figure.labels.push_back(fragment);
    }
    return figure.labels.size() > before;
  }

  const Evidence& page_;
  double em_;
  Fragments fragments_;
  BoxIndex index_;
  std::vector<Role> roles_;
  std::vector<Figure> figures_;
};

}  // namespace

std::vector<Box> chart_marks(const Evidence& page) {
  std::vector<Box> marks;
  for (const auto& [kind, box, colour] : page.drawings) {
    if (kind == Drawing::Kind::shape && box.area() < page.width * page.height / 2)
      marks.push_back(box);
  }
  for (const bool are_upright : {true, false}) add_bars(page, are_upright, marks);
  return marks;
}

std::vector<Block> take_figures(const Evidence& page, const std::vector<Box>& marks,
                                const std::vector<Block>& tables, WordIds& words, double em) {
  std::vector<Box> images;
  for (const Drawing& drawing : page.drawings) {
    if (drawing.kind == Drawing::Kind::image) images.push_back(drawing.box);
  }
  std::erase_if(images,
                [&](const Box& box) { return box.area() > 0.9 * page.width * page.height; });
  images = evidence::group_marks(images, 0.5, 0.5);
  for (const evidence::Blot& blot : page.unread) {
    if (blot.kind == evidence::Blot::Kind::picture &&
        std::min(blot.box.width(), blot.box.height()) > 4 * em)
      images.push_back(blot.box);
  }
  if (marks.empty() && images.empty()) return {};
  const auto is_of_table = [&](const Box& box, bool is_drawn) {
    return std::ranges::any_of(tables, [&](const Block& table) {
      const Box& own = table.regions[0].box;
      return own.shared_area(box) > (is_drawn ? box.area() : own.area()) / 2;
    });
  };
  FigureFinder finder(page, words, em);
  std::vector<Box> clusters = evidence::group_marks(marks, 1.5 * em, 1.5 * em);
  std::ranges::sort(clusters, std::greater(), &Box::area);
  for (const Box& cluster : clusters) {
    if (!is_of_table(cluster, true)) finder.add(cluster, true);
  }
  for (const Box& image : images) {
    if (!is_of_table(image, false)) finder.add(image, false);
  }
  return std::move(finder).take(words);
}

Fragments take_caption(const Evidence& page, const Box& box, bool is_above,
                       const Fragments& pictures, Fragments& fragments) {
  // Its first line may lie some lines above the picture.
  const auto distance = [&](const Fragment& line) {
    return (is_above ? box.top - line.box.centre().y : line.box.centre().y - box.bottom) /
           line.size;
  };
  const Fragment* first = nullptr;
  for (const Fragment& line : fragments) {
    if (distance(line) > 0 && distance(line) < (is_above ? 7 : 4) &&
        line.box.overlap_across(box) > -8 * line.size &&
        (line.box.overlap_across(box) > 0 || is_above) &&
        (first == nullptr || distance(line) < distance(*first)) &&
        starts_caption(text_of(page, line.words)))
      first = &line;
  }
  if (first == nullptr) return {};
  Fragments caption{*first};
  const double size = first->size;
  std::erase_if(fragments, [&](const Fragment& line) { return line.words == caption[0].words; });
  for (Box last = caption[0].box;;) {
    const auto goes_on = [&](const Fragment& line) {
      const bool is_beside = line.box.overlap_down(last) > size / 2 && line.box.left > last.left &&
                             line.box.left < last.right + 3 * size && line.box.left < box.right &&
                             last.width() < 8 * size;
      const bool is_below = line.box.top > last.centre().y &&
                            line.box.top < last.bottom + 0.65 * size &&
                            line.box.overlap_across(last) > 0 &&
                            line.box.width() < std::max(box.width(), last.width()) + 6 * size;
      return (is_beside || is_below) && std::abs(line.size - size) < 0.12 * size &&
             distance(line) > 0;
    };
    const auto next = std::ranges::find_if(fragments, goes_on);
    if (next == fragments.end()) break;
    last = next->box.overlap_down(last) > size / 2 ? last.joined(next->box) : next->box;
    caption.push_back(std::move(*next));
    fragments.erase(next);
  }
  // It may be of the picture before, with other text between.
  const Box own = box_of(caption);
  const Box between{box.left, std::min(own.bottom, box.bottom), box.right,
                    std::max(own.top, box.top)};
  const bool is_of_other = std::ranges::any_of(pictures, [&](const Fragment& other) {
    const double gap = -other.box.overlap_down(own);
    return other.box.overlap_across(own) > 0 && (other.box.top < own.top) == is_above &&
           gap < between.height() - size / 2;
  });
  if (!is_of_other && between.height() < 4 * size &&
      std::ranges::none_of(
          fragments, [&](const Fragment& line) { return between.contains(line.box.centre()); }))
    return caption;
  std::ranges::move(caption, std::back_inserter(fragments));
  return {};
}

}  // namespace hushpage::layout
