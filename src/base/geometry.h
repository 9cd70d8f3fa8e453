#pragma once

// Plane geometry. x runs to the right and y down, so a positive angle turns clockwise.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

namespace hushpage {

struct Point {
  double x = 0, y = 0;
  bool operator==(const Point&) const = default;
};

struct Box {
  double left = 0, top = 0, right = 0, bottom = 0;

  double width() const { return right - left; }
  double height() const { return bottom - top; }
  double area() const { return width() * height(); }
  Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  bool contains(Point point) const {
    return point.x >= left && point.x <= right && point.y >= top && point.y <= bottom;
  }
  Box padded(double across, double down) const {
    return {left - across, top - down, right + across, bottom + down};
  }
  Box joined(const Box& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
  /// Negative by the size of the gap, if there is one.
  double overlap_across(const Box& other) const {
    return std::min(right, other.right) - std::max(left, other.left);
  }
  double overlap_down(const Box& other) const {
    return std::min(bottom, other.bottom) - std::max(top, other.top);
  }
  double shared_area(const Box& other) const {
    return std::max(overlap_across(other), 0.0) * std::max(overlap_down(other), 0.0);
  }
  bool operator==(const Box&) const = default;
};

/// A box that may be turned: the top left, top right, bottom right and bottom left of its content.
using Quad = std::array<Point, 4>;

inline Quad corners_of(const Box& box) {
  return {
      {{box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}}};
}

inline Box bounds_of(const Quad& quad) {
  Box box{quad[0].x, quad[0].y, quad[0].x, quad[0].y};
  for (const Point& corner : quad) box = box.joined({corner.x, corner.y, corner.x, corner.y});
  return box;
}

/// The direction of its top edge, in degrees.
inline double angle_of(const Quad& quad) {
  return std::atan2(quad[1].y - quad[0].y, quad[1].x - quad[0].x) * 180 / std::numbers::pi;
}

/// From 0 to 180 degrees.
inline double angle_between(double first, double second) {
  return std::abs(std::remainder(first - second, 360));
}

/// Takes (x, y) to (a x + c y + e, b x + d y + f), as PDF's matrices do.
struct Affine {
  double a = 1, b = 0, c = 0, d = 1, e = 0, f = 0;

  static Affine scale(double across, double down) { return {across, 0, 0, down}; }
  static Affine shift(double across, double down) { return {1, 0, 0, 1, across, down}; }
  /// Exact for quarter turns.
  static Affine turn(double degrees) {
    const auto exact = [&](double value) {
      return std::fmod(degrees, 90) == 0 ? std::round(value) : value;
    };
    const double cosine = exact(std::cos(degrees * std::numbers::pi / 180));
    const double sine = exact(std::sin(degrees * std::numbers::pi / 180));
    return {cosine, sine, -sine, cosine};
  }

  Point operator()(Point p) const { return {a * p.x + c * p.y + e, b * p.x + d * p.y + f}; }
  Quad operator()(Quad quad) const {
    for (Point& corner : quad) corner = (*this)(corner);
    return quad;
  }
  Box bounds(const Box& box) const { return bounds_of((*this)(corners_of(box))); }

  /// This one first.
  Affine then(const Affine& next) const {
    const Point origin = next(Point{e, f});
    return {next.a * a + next.c * b,
            next.b * a + next.d * b,
            next.a * c + next.c * d,
            next.b * c + next.d * d,
            origin.x,
            origin.y};
  }
  Affine inverse() const {
    const double det = a * d - b * c;
    return {d / det, -b / det, -c / det, a / det, (c * f - d * e) / det, (b * e - a * f) / det};
  }
  double magnification() const { return std::sqrt(std::abs(a * d - b * c)); }
};

/// A page turned so that its text runs level, on a sheet just large enough to hold it.
struct Frame {
  Frame() = default;
  /// `text_angle` is the direction in which the text runs on the page as displayed.
  Frame(double page_width, double page_height, double text_angle) : angle(text_angle) {
    const Box sheet = Affine::turn(-angle).bounds({0, 0, page_width, page_height});
    from_page = Affine::turn(-angle).then(Affine::shift(-sheet.left, -sheet.top));
    width = sheet.width();
    height = sheet.height();
  }

  double angle = 0, width = 0, height = 0;
  Affine from_page;
};

/// The upper one of an even number; 0 of none.
inline double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace hushpage
