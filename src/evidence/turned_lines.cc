#include "evidence/turned_lines.h"

#include <optional>

#include "base/axis.h"
#include "evidence/ink.h"

namespace hushpage::evidence {
namespace {

// Stacks of marks that lie on their sides, such as a number that is stamped along the margin.
std::vector<Box> upright_stacks(const std::vector<Box>& marks, double letter) {
  std::vector<Box> alone;
  for (const Box& group : group_marks(marks, letter / 2, 0)) {
    if (group.width() > 0.8 * letter && group.width() < 5 * letter && group.height() > 0.1 * letter)
      alone.push_back(group);
  }
  std::vector<Box> lines = group_marks(alone, 0, 1.2 * letter);
  std::erase_if(lines, [&](const Box& line) {
    std::ptrdiff_t lying = 0;
    double filled = 0;
    for (const Box& mark : alone) {
      if (!line.contains(mark.centre())) continue;
      const bool is_whole = mark.width() > 0.6 * line.width();
      lying +=
          is_whole && (mark.width() > mark.height() || mark.height() > 2 * mark.width()) ? 1 : -1;
      filled += mark.height();
    }
    const Box reach = line.padded(0.7 * letter, 0);
    const auto neighbours = std::ranges::count_if(marks, [&](const Box& mark) {
      return mark.height() > 0.7 * letter && mark.shared_area(reach) > 0 &&
             !line.contains(mark.centre());
    });
    return lying <= 0 || neighbours > 2 || line.height() < 3 * line.width() ||
           line.width() > 5 * letter || filled < 0.6 * line.height();
  });
  return lines;
}

// If their middles lie along one slanted line.
std::optional<double> slant_of(const std::vector<Box>& marks, double letter) {
  constexpr std::size_t kFewestLetters = 6;
  std::vector<Point> middles;
  for (const Box& mark : marks) {
    if (std::min(mark.width(), mark.height()) > 0.6 * letter) middles.push_back(mark.centre());
  }
  if (middles.size() < kFewestLetters) return std::nullopt;
  const Axis axis = axis_of(middles);
  const bool is_slanted = std::abs(axis.angle) > 8 && std::abs(axis.angle) < 82;
  return is_slanted && axis.across < 0.6 * letter ? std::optional(axis.angle) : std::nullopt;
}

}  // namespace

TurnedLine line_within(const Box& box, const std::vector<Box>& marks, double angle) {
  TurnedLine line{box, {}, angle};
  std::ranges::copy_if(marks, std::back_inserter(line.marks), [&](const Box& mark) {
    return box.padded(1, 1).joined(mark) == box.padded(1, 1);
  });
  return line;
}

std::vector<TurnedLine> turned_lines(const std::vector<Box>& marks, double letter) {
  constexpr std::size_t kMost = 12;
  std::vector<TurnedLine> lines;
  for (const Box& stack : upright_stacks(marks, letter))
    lines.push_back(line_within(stack, marks, 90));
  for (const Box& group : group_marks(marks, 1.2 * letter, 0.8 * letter)) {
    if (std::min(group.width(), group.height()) < 3.5 * letter) continue;
    TurnedLine line = line_within(group, marks, 0);
    if (const std::optional<double> slant = slant_of(line.marks, letter)) {
      line.angle = *slant;
      lines.push_back(std::move(line));
    }
  }
  std::erase_if(lines, [](const TurnedLine& line) { return line.marks.empty(); });
  std::ranges::stable_sort(lines, std::greater(),
                           [](const TurnedLine& line) { return line.marks.size(); });
  lines.resize(std::min(lines.size(), kMost));
  return lines;
}

}  // namespace hushpage::evidence
