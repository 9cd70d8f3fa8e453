#include "evidence/skew.h"

#include <limits>

namespace hushpage::evidence {
namespace {

// A letter's nearest neighbour is the next one in its word.
bool runs_down(std::vector<Box> letters, double letter) {
  std::ranges::sort(letters, {}, &Box::top);
  std::ptrdiff_t lead = 0;
  for (const Box& one : letters) {
    double nearest = 2 * letter;
    int vote = 0;
    const auto first = std::ranges::lower_bound(letters, one.top - 6 * letter, {}, &Box::top);
    for (auto other = first; other != letters.end() && other->top < one.bottom + nearest; ++other) {
      const double across = -one.overlap_across(*other);
      const double down = -one.overlap_down(*other);
      if (&*other == &one || std::max(across, down) >= nearest) continue;
      nearest = std::max(across, down);
      vote = down > across ? 1 : -1;
    }
    lead += vote;
  }
  return lead > 0;
}

// High when the letters' centres fall into few lines.
double sharpness(const std::vector<Box>& letters, double angle, double letter, double reach) {
  const Affine level = Affine::turn(-angle);
  const double bin = letter / 4;
  std::vector<double> counts(static_cast<std::size_t>(2 * reach / bin) + 4);
  for (const Box& box : letters) {
    const double place = (level(box.centre()).y + reach) / bin;
    const double beyond = place - std::floor(place);
    const auto index = static_cast<std::size_t>(place);
    // A quadratic spline, so that the sum does not depend on where the bins fall.
    counts[index] += (1 - beyond) * (1 - beyond) / 2;
    counts[index + 1] += 0.5 + beyond * (1 - beyond);
    counts[index + 2] += beyond * beyond / 2;
  }
  double sum = 0;
  for (const double count : counts) sum += count * count;
  return sum;
}

}  // namespace

double line_angle(const std::vector<Box>& marks, double letter) {
  constexpr std::size_t kMostLetters = 6000;
  constexpr std::size_t kFewestForSkew = 24;
  constexpr int kTenths = 250;
  std::vector<Box> letters;
  double reach = 0;
  for (const Box& mark : marks) {
    const auto [shorter, longer] = std::minmax({mark.width(), mark.height()});
    if (longer < 0.8 * letter || shorter > 3 * letter || longer > 8 * letter ||
        letters.size() == kMostLetters)
      continue;
    letters.push_back(mark);
    reach = std::max(reach, std::hypot(mark.right, mark.bottom));
  }
  const double axis = runs_down(letters, letter) ? 90 : 0;
  if (letters.size() < kFewestForSkew) return axis;
  double best = axis;
  double highest = 1.02 * sharpness(letters, axis, letter, reach);
  const auto search = [&](double middle, int steps, double step, double lead) {
    const double least = lead * highest;
    for (int i = -steps; i <= steps; ++i) {
      const double angle = middle + i * step;
      if (const double value = sharpness(letters, angle, letter, reach);
          value > std::max(highest, least)) {
        highest = value;
        best = angle;
      }
    }
  };
  search(axis, kTenths, 0.1, 1);
  // A typewriter's letters form diagonals too, so a steep slope must be much sharper.
  for (const double middle : {45.0, -45.0}) search(middle, 40, 0.5, 1.3);
  search(best, 5, 0.1, 1);
  return best;
}

}  // namespace hushpage::evidence
