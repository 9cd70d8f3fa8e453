#include "layout/turned_headings.h"

#include <map>

namespace hushpage::layout {
namespace {

struct Heading {
  WordIds words;  // In reading order.
  Point foot;     // Its lower end, in the frame.
  double size = 0;
};

// From the left. Lines that stand close together are one heading.
std::vector<Heading> headings_at(Evidence turned, const WordIds& words, double angle) {
  const Affine to_frame = Affine::turn(angle).then(turned.frame.from_page);
  turned.frame.angle = angle;
  for (const std::size_t id : words) turned.words[id].box = level_box_of(turned.words[id], angle);
  Fragments lines = fragments_of(turned, words);
  std::ranges::stable_sort(lines, {}, [](const Fragment& line) { return line.box.top; });
  std::vector<Heading> headings;
  for (const auto& [own, box, size, blocks] : lines) {
    const Point foot = std::ranges::max(
        {to_frame(Point{box.left, box.centre().y}), to_frame(Point{box.right, box.centre().y})}, {},
        &Point::y);
    if (headings.empty() ||
        std::hypot(foot.x - headings.back().foot.x, foot.y - headings.back().foot.y) > 1.4 * size)
      headings.push_back({{}, foot, size});
    headings.back().words.insert(headings.back().words.end(), own.begin(), own.end());
  }
  std::ranges::sort(headings, {}, [](const Heading& heading) { return heading.foot.x; });
  return headings;
}

// The first cell below it, if a second follows. A chart's turned labels have none.
std::optional<Box> cell_below(const Evidence& page, const Heading& heading) {
  const auto [x, y] = heading.foot;
  const Box reach{x - heading.size, y, x + heading.size, y + 6 * heading.size};
  std::vector<Box> cells;
  for (const PageWord& word : page.words) {
    if (word.box.top > y && word.box.shared_area(reach) > 0 && page.is_level(word))
      cells.push_back(word.box);
  }
  std::ranges::sort(cells, {}, &Box::top);
  if (cells.empty() || cells[0].top > y + 2.5 * heading.size || cells.back().top < cells[0].bottom)
    return std::nullopt;
  return cells[0];
}

}  // namespace

std::optional<Evidence> with_headings_levelled(const Evidence& page) {
  constexpr std::size_t kMostWords = 500;
  constexpr std::size_t kMostAngles = 4;
  std::map<double, WordIds> by_angle;
  for (std::size_t id = 0; id < page.words.size(); ++id) {
    if (!page.is_level(page.words[id]))
      by_angle[std::round(angle_of(page.words[id].outline))].push_back(id);
  }
  std::optional<Evidence> result;
  for (const auto& [angle, words] : by_angle) {
    if (words.size() > kMostWords || by_angle.size() > kMostAngles) continue;
    const std::vector<Heading> headings = headings_at(page, words, angle);
    const auto heads_a_column = [&](const Heading& heading) {
      const auto is_beside = [&](const Heading& other) {
        return std::abs(other.foot.y - heading.foot.y) < heading.size;
      };
      return std::ranges::count_if(headings, is_beside) > 1 && cell_below(page, heading);
    };
    // To level only some would tear their row apart.
    if (!std::ranges::all_of(headings, heads_a_column)) continue;
    for (const Heading& heading : headings) {
      if (!result) result = page;
      const Box cell = *cell_below(page, heading);
      const double width =
          std::min(cell.width(), heading.size) / static_cast<double>(heading.words.size());
      double left = cell.left;
      for (const std::size_t id : heading.words) {
        PageWord& word = result->words[id];
        word.box = {left, heading.foot.y - 0.8 * heading.size, left + width,
                    heading.foot.y + 0.2 * heading.size};
        word.outline = page.frame.from_page.inverse()(corners_of(word.box));
        left += width;
      }
    }
  }
  return result;
}

}  // namespace hushpage::layout
