#include "pdf/rebuild/shapes.h"

#include <utility>

#include "image/colours.h"
#include "image/warp.h"
#include "pdf/drawing.h"

namespace hushpage::pdf {
namespace {

using Step = PathStep::Kind;

constexpr int kLeastContrast = 3;  // Of 255.

std::optional<Stroke> stroke_of(const PdfiumLock& pdfium, const PageObject& path, double scale) {
  const std::optional<std::uint32_t> colour = opaque_stroke(pdfium, path);
  if (!colour) return std::nullopt;
  float width = 0;
  float phase = 0;
  std::vector<float> dashes(std::max(pdfium->FPDFPageObj_GetDashCount(path.object), 0));
  pdfium->FPDFPageObj_GetStrokeWidth(path.object, &width);
  pdfium->FPDFPageObj_GetDashPhase(path.object, &phase);
  pdfium->FPDFPageObj_GetDashArray(path.object, dashes.data(), dashes.size());
  Stroke stroke{*colour,
                width * scale,
                std::clamp(pdfium->FPDFPageObj_GetLineCap(path.object), 0, 2),
                std::clamp(pdfium->FPDFPageObj_GetLineJoin(path.object), 0, 2),
                {},
                phase * scale};
  for (const float length : dashes) stroke.dashes.push_back(length * scale);
  return stroke;
}

// Nothing unless all its paint is opaque.
std::optional<FlatShape> shape_of(const PdfiumLock& pdfium, const PageObject& path) {
  const Affine to_display = matrix_of(pdfium, path.object).then(path.to_display);
  int fill_rule = 0;
  int is_stroked = 0;
  pdfium->FPDFPath_GetDrawMode(path.object, &fill_rule, &is_stroked);
  FlatShape shape{.is_even_odd = fill_rule == FPDF_FILLMODE_ALTERNATE,
                  .clip = clip_of(pdfium, path)};
  if (fill_rule != 0) shape.fill = opaque_fill(pdfium, path);
  if (is_stroked != 0) shape.stroke = stroke_of(pdfium, path, to_display.magnification());
  if ((fill_rule != 0 && !shape.fill) || (is_stroked != 0 && !shape.stroke) ||
      !(shape.clip->width() > 0 && shape.clip->height() > 0))
    return std::nullopt;
  const auto segment = [&](int i) { return pdfium->FPDFPath_GetPathSegment(path.object, i); };
  shape.path =
      moved(path_of(pdfium, pdfium->FPDFPath_CountSegments(path.object), segment), to_display);
  return shape;
}

// Distinct for each index, and far from the colours of the others and of most images.
Colour marker_colour(std::size_t index) {
  const std::size_t bits = (index + 1) * 0x9E3779;
  return {static_cast<std::uint8_t>(bits >> 16U), static_cast<std::uint8_t>(bits >> 8U),
          static_cast<std::uint8_t>(bits)};
}

std::vector<Path> subpaths_of(const Path& path) {
  std::vector<Path> parts;
  for (const PathStep& step : path) {
    if (parts.empty() || step.kind == Step::move) parts.emplace_back();
    parts.back().push_back(step);
  }
  std::erase_if(parts, [](const Path& part) { return part.size() < 2; });
  return parts;
}

// A level rectangle or line, whose few numbers can spell nothing.
bool is_plain(const Path& path) {
  constexpr std::size_t kMostSteps = 6;
  return path.size() <= kMostSteps &&
         std::ranges::adjacent_find(path, [](const PathStep& from, const PathStep& to) {
           return to.kind == Step::control || std::min(std::abs(to.point.x - from.point.x),
                                                       std::abs(to.point.y - from.point.y)) > 0.01;
         }) == path.end();
}

// Points along the line or curve that ends at step `end`.
std::array<Point, 5> samples_of(const Path& path, std::size_t end) {
  const bool is_curve = path[end].kind == Step::curve;
  const Point from = path[end - (is_curve ? 3 : 1)].point;
  const Point to = path[end].point;
  const Point first = is_curve ? path[end - 2].point : from;
  const Point second = is_curve ? path[end - 1].point : to;
  std::array<Point, 5> points;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double t = (static_cast<double>(i) + 0.5) / points.size();
    const double s = 1 - t;
    const auto blend = [&](double Point::*axis) {
      return s * s * s * from.*axis + 3 * s * t * (s * first.*axis + t * second.*axis) +
             t * t * t * to.*axis;
    };
    points[i] = {blend(&Point::x), blend(&Point::y)};
  }
  return points;
}

// Looks at one shape's parts in a drawing where each shape has its marker colour.
struct Sight {
  const PageImage& ground;
  const Image& markers;
  const BarMask& bars;
  const FlatShape& shape;
  Colour marker;

  double half_stroke() const { return shape.stroke ? shape.stroke->width / 2 : 0; }

  PixelBox around(const Box& box, double pixels) const {
    const Box painted = box.padded(half_stroke(), half_stroke());
    return {ground.to_pixels().bounds(painted).padded(pixels, pixels), markers};
  }

  std::optional<Point> own_pixel(const PixelBox& area) const {
    for (std::size_t y = area.top; y < area.bottom; ++y) {
      for (std::size_t x = area.left; x < area.right; ++x) {
        if (colour_distance(markers.at(x, y), marker.data()) == 0)
          return Point{static_cast<double>(x), static_cast<double>(y)};
      }
    }
    return std::nullopt;
  }

  bool has_contrast(const PixelBox& area) const {
    for (std::size_t y = area.top; y < area.bottom; ++y) {
      for (std::size_t x = area.left; x < area.right; ++x) {
        if (colour_distance(ground.pixels.at(x, y), ground.pixels.at(area.left, area.top)) >=
            kLeastContrast)
          return true;
      }
    }
    return false;
  }

  // How many of its lines and curves show somewhere, and how many it has.
  std::pair<std::size_t, std::size_t> count_edges(const Path& part) const {
    constexpr double kReach = 2;  // In pixels.
    std::pair<std::size_t, std::size_t> counts;
    for (std::size_t i = 1; i < part.size(); ++i) {
      if (part[i].kind != Step::line && part[i].kind != Step::curve) continue;
      const bool shows = std::ranges::any_of(samples_of(part, i), [&](Point point) {
        const PixelBox area = around({point.x, point.y, point.x, point.y}, kReach);
        return has_contrast(area) && own_pixel(area);
      });
      counts.first += shows ? 1 : 0;
      ++counts.second;
    }
    return counts;
  }

  // A straight line may pass under a bar, since its ends say all that there is to it.
  bool has_detail_under_bar(const Path& part) const {
    const auto is_covered = [&](Point point) { return bars.covers(point); };
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (is_covered(part[i].point) ||
          (part[i].kind == Step::curve && std::ranges::any_of(samples_of(part, i), is_covered)))
        return true;
    }
    return shape.stroke && !shape.stroke->dashes.empty() &&
           bars.may_touch(bounds_of(part).padded(half_stroke() + 0.1, half_stroke() + 0.1));
  }
};

void keep_within(const Box& box, Path& path) {
  for (auto& [kind, point] : path)
    point = {std::clamp(point.x, box.left, box.right), std::clamp(point.y, box.top, box.bottom)};
}

}  // namespace

VisibleShapes::VisibleShapes(const PdfiumLock& pdfium, void* page, const PageObjects& objects,
                             const PageImage& ground, const BarMask& bars)
    : ground_(ground) {
  for (const PageObject& path : objects.paths) {
    std::optional<FlatShape> shape = shape_of(pdfium, path);
    if (!shape) continue;
    const auto [red, green, blue] = marker_colour(candidates_.size());
    pdfium->FPDFPageObj_SetFillColor(path.object, red, green, blue, 255);
    pdfium->FPDFPageObj_SetStrokeColor(path.object, red, green, blue, 255);
    candidates_.push_back({std::move(*shape)});
  }
  if (candidates_.empty()) return;
  Image markers = draw_page(pdfium, page, nullptr, ground.pixels.width, ground.pixels.height,
                            FPDF_RENDER_NO_SMOOTHPATH);
  bars.burn(markers);
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    auto& [style, parts] = candidates_[i];
    const Sight sight{ground, markers, bars, style, marker_colour(i)};
    const double beyond = style.stroke ? style.stroke->width + 1 : 0;
    for (Path& part : subpaths_of(std::exchange(style.path, {}))) {
      if (is_plain(part)) keep_within(style.clip->padded(beyond, beyond), part);
      if (sight.has_detail_under_bar(part)) continue;
      const auto [showing, all] = sight.count_edges(part);
      if (showing > 0 && (showing == all || is_plain(part))) {
        parts.push_back({std::move(part)});
      } else if (is_plain(part)) {
        if (const auto pixel = sight.own_pixel(sight.around(bounds_of(part), 1)))
          parts.push_back({std::move(part), pixel});
      }
    }
  }
}

std::vector<FlatShape> VisibleShapes::shapes() const {
  std::vector<FlatShape> shapes;
  for (const auto& [style, parts] : candidates_) {
    FlatShape shape = style;
    for (const Part& part : parts) {
      if (!part.unless_missed)
        shape.path.insert(shape.path.end(), part.path.begin(), part.path.end());
    }
    if (shape.path.empty()) continue;
    const double spread = shape.stroke ? shape.stroke->width / 2 : 0;
    if (shape.clip->joined(bounds_of(shape.path).padded(spread, spread)) == shape.clip)
      shape.clip.reset();
    shapes.push_back(std::move(shape));
  }
  return shapes;
}

bool VisibleShapes::add_missed(const Image& drawn) {
  bool has_added = false;
  for (Candidate& candidate : candidates_) {
    for (Part& part : candidate.parts) {
      if (!part.unless_missed) continue;
      const auto x = static_cast<std::size_t>(part.unless_missed->x);
      const auto y = static_cast<std::size_t>(part.unless_missed->y);
      if (colour_distance(drawn.at(x, y), ground_.pixels.at(x, y)) < kLeastContrast) continue;
      part.unless_missed.reset();
      has_added = true;
    }
  }
  return has_added;
}

}  // namespace hushpage::pdf
