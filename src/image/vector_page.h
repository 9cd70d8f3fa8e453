#pragma once

// What a PDF's page shows, as outlines. Lengths are in points, on the page as displayed.

#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage {

struct PathStep {
  enum class Kind {
    move,
    line,
    control,  ///< Two of them come before each curve.
    curve,
    close,
  };
  Kind kind = Kind::move;
  Point point;
};
using Path = std::vector<PathStep>;

/// Of a path with at least one step. It includes the control points.
inline Box bounds_of(const Path& path) {
  Box box{path[0].point.x, path[0].point.y, path[0].point.x, path[0].point.y};
  for (const auto& [kind, point] : path) box = box.joined({point.x, point.y, point.x, point.y});
  return box;
}

inline Path moved(Path path, const Affine& by) {
  for (PathStep& step : path) step.point = by(step.point);
  return path;
}

struct Stroke {
  std::uint32_t colour = 0;  ///< 0xRRGGBB.
  double width = 0;
  int cap = 0, join = 0;  ///< As PDF numbers them.
  std::vector<double> dashes;
  double dash_phase = 0;
};

/// An opaque drawing in flat colours.
struct FlatShape {
  Path path;
  std::optional<std::uint32_t> fill;
  bool is_even_odd = false;
  std::optional<Stroke> stroke;
  std::optional<Box> clip;
};

/// In ems, with y running up.
struct GlyphOutline {
  Path path;
  double advance = 0;
  bool is_bold = false, is_italic = false, is_fixed_pitch = false;
};

struct PrintedGlyph {
  std::size_t outline = 0;  ///< An index into the page's list.
  Affine to_page;
  std::uint32_t colour = 0;
  bool is_thickened = false;  ///< It is stroked too, for want of a bold font.
  std::string text;
};

struct VectorPage {
  std::vector<FlatShape> shapes;  ///< In the order of painting.
  /// The page without `glyphs`. Where `patches` lie, it is painted over the shapes.
  Image ground;
  std::vector<Box> patches;  ///< In pixels.
  std::vector<GlyphOutline> outlines;
  std::vector<PrintedGlyph> glyphs;
  std::vector<Point> pictured_glyphs;  ///< The middles of those that are part of the ground.
};

}  // namespace hushpage
