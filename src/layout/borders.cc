#include "layout/tables.h"

namespace hushpage::layout {
namespace {

Box transposed(const Box& box) { return {box.top, box.left, box.bottom, box.right}; }

// Level ones. `joints` gets the places where two pieces meet.
std::vector<Box> joined(std::vector<Box> pieces, double slack, std::vector<Point>& joints) {
  std::ranges::sort(pieces, {}, [](const Box& piece) { return piece.centre().y; });
  std::vector<Box> lines;
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto end = std::find_if(first, pieces.end(), [&](const Box& piece) {
      return piece.centre().y > first->centre().y + slack;
    });
    std::ranges::sort(first, end, {}, &Box::left);
    for (lines.push_back(*first); ++first != end;) {
      if (first->left > lines.back().right + 2 * slack) {
        lines.push_back(*first);
        continue;
      }
      if (first->left > lines.back().right - 2 * slack && first->width() > 4 * slack &&
          lines.back().width() > 4 * slack)
        joints.push_back({first->left, first->centre().y});
      lines.back() = lines.back().joined(*first);
    }
  }
  std::erase_if(lines, [&](const Box& line) { return line.width() < 4 * slack; });
  return lines;
}

// A word processor shades a cell, and then each line in it again.
std::vector<Box> shaded_parts(const Evidence& page) {
  constexpr std::size_t kMostFills = 5000;
  std::vector<Drawing> fills;
  std::ranges::copy_if(page.drawings, std::back_inserter(fills), [&](const Drawing& drawing) {
    return drawing.kind == Drawing::Kind::fill && drawing.colour != 0xFFFFFF &&
           drawing.box.area() < 0.6 * page.width * page.height;
  });
  std::vector<Box> parts;
  for (const Drawing& fill : fills) {
    if (fills.size() <= kMostFills && std::ranges::none_of(fills, [&](const Drawing& other) {
          return other.colour == fill.colour && other.box.area() > fill.box.area() &&
                 other.box.shared_area(fill.box) > 0.9 * fill.box.area();
        }))
      parts.push_back(fill.box);
  }
  return parts;
}

// It lies under one line's words, and ends where they do.
bool is_underline(const Box& rule, const std::vector<const PageWord*>& by_bottom) {
  const auto bottom = [](const PageWord* word) { return word->box.bottom; };
  constexpr double kReach = 6;
  double covered = 0;
  bool starts = false;
  bool ends = false;
  for (auto at = std::ranges::lower_bound(by_bottom, rule.top - kReach, {}, bottom);
       at != by_bottom.end() && bottom(*at) < rule.bottom + 2 * kReach; ++at) {
    const Box& box = (*at)->box;
    const double slack = 0.12 * box.height();
    if (rule.centre().y > box.bottom + slack || rule.centre().y < box.top + 3 * slack ||
        box.overlap_across(rule) <= 0)
      continue;
    covered += box.overlap_across(rule);
    starts |= box.left < rule.left + 3 * slack;
    ends |= box.right > rule.right - 3 * slack;
  }
  return starts && ends && covered > 0.75 * rule.width();
}

}  // namespace

Borders borders_of(const Evidence& page) {
  std::vector<const PageWord*> by_bottom;
  by_bottom.reserve(page.words.size());
  for (const PageWord& word : page.words) by_bottom.push_back(&word);
  std::ranges::sort(by_bottom, {}, [](const PageWord* word) { return word->box.bottom; });
  std::vector<Box> across;
  std::vector<Box> down;  // Transposed.
  for (const Box& rule : page.rules) {
    if (rule.height() > rule.width()) {
      down.push_back(transposed(rule));
    } else if (!is_underline(rule, by_bottom)) {
      across.push_back(rule);
    }
  }
  constexpr double kHair = 0.1;
  for (const auto& [left, top, right, bottom] : shaded_parts(page)) {
    for (const double y : {top, bottom}) across.push_back({left, y - kHair, right, y + kHair});
    for (const double x : {left, right}) down.push_back({top, x - kHair, bottom, x + kHair});
  }
  const double slack = std::max(page.frame.width, page.frame.height) / 500;
  std::vector<Point> joints;
  std::vector<Point> unused;
  Borders borders{joined(std::move(across), slack, joints)};
  for (const Box& line : joined(std::move(down), slack, unused))
    borders.down.push_back(transposed(line));
  // Rules that are drawn cell by cell tell the columns, though no upright shows.
  constexpr std::size_t kMostJoints = 5000;
  for (const Point& joint : joints) {
    if (joints.size() <= kMostJoints && std::ranges::none_of(borders.down, [&](const Box& upright) {
          return upright.padded(2 * slack, 2 * slack).contains(joint);
        }))
      borders.joints.push_back(joint);
  }
  return borders;
}

}  // namespace hushpage::layout
