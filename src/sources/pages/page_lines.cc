#include "sources/pages/page_lines.h"

#include "layout/composition.h"

namespace hushpage::pages {

PageLines::PageLines(const TidyPage& page) : page_(page), rule_index_(page.evidence.rules) {
  const evidence::Evidence& evidence = page.evidence;
  WordIds level = page.words;
  std::erase_if(level, [&](std::size_t id) { return !evidence.is_level(evidence.words[id]); });
  layout::Fragments fragments = layout::fragments_of(evidence, std::move(level));
  is_right_to_left_ = layout::reads_right_to_left(evidence, fragments);
  std::vector<Box> boxes;
  std::size_t row = 0;
  for (const layout::Band& band : layout::bands_of(std::move(fragments))) {
    for (const layout::Fragment& fragment : band.fragments) {
      WordIds words = layout::in_reading_order(
          evidence, fragment,
          is_right_to_left_ || layout::reads_right_to_left(evidence, {fragment}));
      std::string text = page.text_of(words);
      const bool is_bold = evidence.words[words[0]].is_bold;
      lines_.push_back({{std::move(words), fragment.box, fragment.size},
                        std::move(text),
                        is_bold,
                        row,
                        band.fragments.size()});
      boxes.push_back(fragment.box);
    }
    ++row;
  }
  index_ = layout::BoxIndex(std::move(boxes));
}

std::vector<const Line*> PageLines::touching(const Box& area) const {
  std::vector<const Line*> found;
  for (const std::size_t i : index_.touching(area)) found.push_back(&lines_[i]);
  return found;
}

const Line* PageLines::beside(const Line& line, Side side) const {
  double reach = 25 * line.size;
  const Line* nearest = nullptr;
  for (const Line* other : touching(line.box.padded(reach, -line.size / 4))) {
    const double gap = -other->box.overlap_across(line.box);
    const bool is_left = other->box.centre().x < line.box.centre().x;
    if (other == &line || is_left != (side == Side::left) || gap >= reach ||
        other->box.overlap_down(line.box) < std::min(line.size, other->size) / 2)
      continue;
    reach = gap;
    nearest = other;
  }
  return nearest;
}

const Line* PageLines::across_rows(const Line& line, double ems, bool is_below) const {
  const Box& box = line.box;
  const Line* nearest = nullptr;
  double least = 0;
  for (const Line* other : touching(box.padded(1.5 * line.size, ems * line.size))) {
    const Box& next = other->box;
    const double indent =
        std::abs(is_right_to_left_ ? next.right - box.right : next.left - box.left);
    const bool is_aligned = indent < 1.5 * line.size ||
                            next.overlap_across(box) > std::min(next.width(), box.width()) / 2;
    if (!is_aligned || (is_below ? next.centre().y < box.bottom : next.centre().y > box.top))
      continue;
    // Of several in one row, the one that starts where this one does.
    const double distance = indent / 100 - next.overlap_down(box);
    if (nearest != nullptr && distance >= least) continue;
    least = distance;
    nearest = other;
  }
  return nearest;
}

const Line* PageLines::below_in_box(const Line& line) const {
  const auto [x, y] = line.box.centre();
  const double reach = 60 * line.size;
  Box inside{x - reach, line.box.bottom, x + reach, line.box.bottom + 4 * line.size};
  for (const Box& wall : rules_touching({inside.left, y, inside.right, y})) {
    if (wall.right < x) inside.left = std::max(inside.left, wall.right);
    if (wall.left > x) inside.right = std::min(inside.right, wall.left);
  }
  const bool has_lid = !rules_touching({x, line.box.top - line.size, x, y}).empty();
  if (!has_lid || inside.left <= x - reach || inside.right >= x + reach) return nullptr;
  for (const Line* other : touching(inside)) {
    if (inside.contains(other->box.centre()))
      return has_rule_between(line, *other) ? nullptr : other;
  }
  return nullptr;
}

bool PageLines::has_rule_across(const Line& a, const Line& b) const {
  const double y = a.box.centre().y;
  return !rules_touching(
              {std::min(a.box.right, b.box.right), y, std::max(a.box.left, b.box.left), y})
              .empty();
}

std::vector<Box> PageLines::rules_touching(const Box& area) const {
  std::vector<Box> found;
  for (const std::size_t i : rule_index_.touching(area)) found.push_back(page_.evidence.rules[i]);
  return found;
}

bool PageLines::has_rule_between(const Line& upper, const Line& lower) const {
  const double x = lower.box.centre().x;
  // An underline, as of a link, is no longer than its text.
  return std::ranges::any_of(
      rules_touching({x, upper.box.centre().y, x, lower.box.centre().y}),
      [&](const Box& rule) { return rule.width() > upper.box.width() + upper.size / 2; });
}

}  // namespace hushpage::pages
