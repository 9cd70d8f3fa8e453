#pragma once

#include "base/geometry.h"

namespace hushpage {

/// The line that lies nearest to some points.
struct Axis {
  double angle = 0;              ///< From -90 to 90 degrees.
  double along = 0, across = 0;  ///< The points' standard deviations.
};

/// Of one point or more.
inline Axis axis_of(const std::vector<Point>& points) {
  const auto count = static_cast<double>(points.size());
  Point mean;
  for (const auto& [x, y] : points) mean = {mean.x + x / count, mean.y + y / count};
  double xx = 0;
  double yy = 0;
  double xy = 0;
  for (const auto& [x, y] : points) {
    xx += (x - mean.x) * (x - mean.x) / count;
    yy += (y - mean.y) * (y - mean.y) / count;
    xy += (x - mean.x) * (y - mean.y) / count;
  }
  const double gap = std::hypot(2 * xy, xx - yy);
  return {std::atan2(2 * xy, xx - yy) * 90 / std::numbers::pi, std::sqrt((xx + yy + gap) / 2),
          std::sqrt(std::max(xx + yy - gap, 0.0) / 2)};
}

}  // namespace hushpage
