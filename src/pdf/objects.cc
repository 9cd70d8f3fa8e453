#include "pdf/objects.h"

#include <optional>
#include <span>

namespace hushpage::pdf {
namespace {

using Kind = Drawing::Kind;

// In points.
constexpr double kThickestRule = 3;
constexpr double kLargestCorner = 20;

struct Vertex {
  Point point;
  int type = 0;
};
using Outline = std::span<const Vertex>;

Box box_of(Outline outline) {
  const Point& first = outline[0].point;
  Box box{first.x, first.y, first.x, first.y};
  for (const auto& [point, type] : outline) box = box.joined({point.x, point.y, point.x, point.y});
  return box;
}

Box intersection(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

bool is_straight(Point from, Point to) {
  const auto [across, along] = std::minmax({std::abs(to.x - from.x), std::abs(to.y - from.y)});
  return across <= 0.1 + along / 100;
}

// Its corners may be round.
bool is_rectangle(Outline outline, const Box& box) {
  double straight = 0;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const Point& from = outline[i - 1].point;
    const Point& to = outline[i].point;
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    if (box.padded(-kLargestCorner / 8, -kLargestCorner / 8).contains(to) &&
        outline[i].type != FPDF_SEGMENT_BEZIERTO)
      return false;
    if (outline[i].type == FPDF_SEGMENT_BEZIERTO ? length > kLargestCorner : !is_straight(from, to))
      return false;
    straight += outline[i].type == FPDF_SEGMENT_BEZIERTO ? 0 : length;
  }
  return straight > 1.05 * (box.width() + box.height());
}

// As of a radio button.
bool is_small_circle(Outline outline, const Box& box) {
  const double radius = box.width() / 2;
  return box.width() < kLargestCorner && std::abs(box.height() - box.width()) < 0.1 * radius &&
         outline.size() > 8 && std::ranges::all_of(outline, [&](const Vertex& vertex) {
           return std::hypot(vertex.point.x - box.centre().x, vertex.point.y - box.centre().y) >
                  0.9 * radius;
         });
}

// Thin, straight sides, filled as one polygon.
bool is_border(Outline outline) {
  double area = 0;
  double length = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point& from = outline[i].point;
    const Point& to = outline[(i + 1) % outline.size()].point;
    const double side = std::hypot(to.x - from.x, to.y - from.y);
    if (outline[i].type == FPDF_SEGMENT_BEZIERTO ||
        (side > 2 * kThickestRule && !is_straight(from, to)))
      return false;
    area += (from.x * to.y - to.x * from.y) / 2;
    length += side;
  }
  return std::abs(area) < kThickestRule * length / 2;
}

// A border drawn as a rectangle with a hole.
bool is_ring(Outline path) {
  if (path.empty() || std::ranges::count(path, FPDF_SEGMENT_MOVETO, &Vertex::type) != 2)
    return false;
  const auto second = std::ranges::find(path.subspan(1), FPDF_SEGMENT_MOVETO, &Vertex::type);
  if (second == path.end()) return false;
  const Box a = box_of({path.begin(), second});
  const Box b = box_of({second, path.end()});
  return is_rectangle({path.begin(), second}, a) && a != b &&
         a.shared_area(b) > 0.5 * a.joined(b).area() &&
         std::abs(a.width() - b.width()) < 2 * kThickestRule &&
         std::abs(a.height() - b.height()) < 2 * kThickestRule;
}

Vertex vertex_of(const PdfiumLock& pdfium, void* segment, const Affine& to_display) {
  float x = 0;
  float y = 0;
  pdfium->FPDFPathSegment_GetPoint(segment, &x, &y);
  return {to_display(Point{x, y}), pdfium->FPDFPathSegment_GetType(segment)};
}

constexpr unsigned kOpaque = 255;

// Nothing if it is more transparent than that.
std::optional<std::uint32_t> colour_of(void* object, decltype(Pdfium::FPDFPageObj_GetFillColor) get,
                                       unsigned least_alpha = 1) {
  std::array<unsigned, 4> rgba{0, 0, 0, kOpaque};
  get(object, rgba.data(), &rgba[1], &rgba[2], &rgba[3]);
  if (rgba[3] < least_alpha) return std::nullopt;
  return rgba[0] << 16 | rgba[1] << 8 | rgba[2];
}

class Collector {
 public:
  Collector(const PdfiumLock& pdfium, PageObjects& result) : pdfium_(pdfium), result_(result) {}

  void add(const PageObject& placed, int content_id) {
    void* object = placed.object;
    const int type = pdfium_->FPDFPageObj_GetType(object);
    if (type == FPDF_PAGEOBJ_TEXT)
      return result_.texts.push_back({placed, content_id, result_.drawings.size()});
    const Box clip = clip_of(pdfium_, placed);
    const Affine inner = matrix_of(pdfium_, object).then(placed.to_display);
    if (type == FPDF_PAGEOBJ_FORM) {  // PDFium limits their depth.
      const bool is_faded = !opaque_fill(pdfium_, placed);
      for (int i = 0, count = pdfium_->FPDFFormObj_CountObjects(object); i < count; ++i)
        add({pdfium_->FPDFFormObj_GetObject(object, i), inner, clip, is_faded}, content_id);
    } else if (type == FPDF_PAGEOBJ_PATH) {
      result_.paths.push_back(placed);
      add_path(object, inner, clip);
    } else {
      add_image(object, placed.to_display, clip);
    }
  }

 private:
  bool keep(Kind kind, Box box, const Box& clip, std::uint32_t colour) {
    if (kind == Kind::rule) box = box.padded(0.1, 0.1);
    box = intersection(box, clip);
    const bool is_seen = box.width() > 0 && box.height() > 0;
    if (is_seen) result_.drawings.push_back({kind, box, colour});
    return is_seen;
  }

  // Or a shading. TeX draws its rules as images of one pixel.
  void add_image(void* object, const Affine& to_display, const Box& clip) {
    std::array<float, 4> sides{};
    pdfium_->FPDFPageObj_GetBounds(object, sides.data(), &sides[1], &sides[2], &sides[3]);
    const Box box = to_display.bounds({sides[0], sides[1], sides[2], sides[3]});
    const bool is_thin = std::min(box.width(), box.height()) <= kThickestRule / 2;
    if (keep(is_thin ? Kind::rule : Kind::image, box, clip, 0))
      result_.images.emplace_back(object, result_.drawings.back().box);
  }

  void add_stroke(Outline outline, const Box& clip, std::uint32_t colour, double width) {
    const Box box = box_of(outline);
    const bool is_thin = std::min(box.width(), box.height()) < 1;
    if (is_thin && width > 2 * kThickestRule) {
      const bool is_level = box.width() > box.height();
      keep(Kind::fill, box.padded(is_level ? 0 : width / 2, is_level ? width / 2 : 0), clip,
           colour);
    } else if (!is_thin && (is_rectangle(outline, box) || is_small_circle(outline, box)) &&
               (outline.size() > 4 || outline.front().point == outline.back().point)) {
      keep(Kind::frame, box, clip, colour);
    } else if (std::ranges::adjacent_find(outline, [](const Vertex& from, const Vertex& to) {
                 return to.type == FPDF_SEGMENT_BEZIERTO || !is_straight(from.point, to.point);
               }) != outline.end()) {
      keep(is_thin ? Kind::rule : Kind::shape, box, clip, colour);
    } else {
      for (std::size_t i = 1; i < outline.size(); ++i)
        keep(Kind::rule, box_of(outline.subspan(i - 1, 2)), clip, colour);
    }
  }

  void add_fill(Outline outline, const Box& clip, std::uint32_t colour) {
    const Box box = box_of(outline);
    const auto [shorter, longer] = std::minmax({box.width(), box.height()});
    const bool is_rule = shorter <= kThickestRule && (longer > 3 * shorter || longer < 1.5);
    if (!is_rule && shorter > kLargestCorner && is_border(outline)) {
      for (std::size_t i = 1; i < outline.size(); ++i)
        keep(Kind::rule, box_of(outline.subspan(i - 1, 2)), clip, colour);
      return;
    }
    keep(is_rule                      ? Kind::rule
         : is_rectangle(outline, box) ? Kind::fill
                                      : Kind::shape,
         box, clip, colour);
  }

  void add_path(void* object, const Affine& to_display, const Box& clip) {
    int fills = 0;
    int strokes = 0;
    float width = 0;
    pdfium_->FPDFPath_GetDrawMode(object, &fills, &strokes);
    pdfium_->FPDFPageObj_GetStrokeWidth(object, &width);
    const auto fill = colour_of(object, pdfium_->FPDFPageObj_GetFillColor);
    const auto stroke = colour_of(object, pdfium_->FPDFPageObj_GetStrokeColor);
    std::vector<Vertex> path;
    for (int i = 0, count = pdfium_->FPDFPath_CountSegments(object); i < count; ++i)
      path.push_back(vertex_of(pdfium_, pdfium_->FPDFPath_GetPathSegment(object, i), to_display));
    if (fills != 0 && fill && is_ring(path))
      return void(keep(Kind::frame, box_of(path), clip, *fill));
    for (auto first = path.begin(); first != path.end();) {
      const auto end = std::ranges::find(first + 1, path.end(), FPDF_SEGMENT_MOVETO, &Vertex::type);
      if (fills != 0 && fill && end - first > 2) add_fill({first, end}, clip, *fill);
      if (strokes != 0 && stroke && end - first > 1)
        add_stroke({first, end}, clip, *stroke, width * to_display.magnification());
      first = end;
    }
  }

  const PdfiumLock& pdfium_;
  PageObjects& result_;
};

}  // namespace

// The one that drawing uses: /CropBox, /Rotate and all.
Affine display_transform(const PdfiumLock& pdfium, void* page, double width, double height) {
  const auto at = [&](int x, int y) {
    Point point;
    pdfium->FPDF_DeviceToPage(page, 0, 0, 1, 1, 0, x, y, &point.x, &point.y);
    return point;
  };
  const Point origin = at(0, 0);
  const Point right = at(1, 0);
  const Point down = at(0, 1);
  return Affine{right.x - origin.x, right.y - origin.y, down.x - origin.x,
                down.y - origin.y,  origin.x,           origin.y}
      .inverse()
      .then(Affine::scale(width, height));
}

PageObjects objects_of(const PdfiumLock& pdfium, void* page, double width, double height) {
  PageObjects result{display_transform(pdfium, page, width, height)};
  Collector collector(pdfium, result);
  for (int i = 0, count = pdfium->FPDFPage_CountObjects(page); i < count; ++i) {
    void* object = pdfium->FPDFPage_GetObject(page, i);
    collector.add({object, result.to_display, {0, 0, width, height}},
                  pdfium->FPDFPageObj_GetMarkedContentID(object));
  }
  return result;
}

Affine matrix_of(const PdfiumLock& pdfium, void* object) {
  std::array<float, 6> m{1, 0, 0, 1};
  pdfium->FPDFPageObj_GetMatrix(object, m.data());
  return {m[0], m[1], m[2], m[3], m[4], m[5]};
}

Box clip_of(const PdfiumLock& pdfium, const PageObject& object) {
  constexpr int kMostSegments = 64;  // A longer path would be walked again for every object.
  Box clip = object.clip;
  void* paths = pdfium->FPDFPageObj_GetClipPath(object.object);
  for (int path = pdfium->FPDFClipPath_CountPaths(paths); path-- > 0;) {
    const int count = pdfium->FPDFClipPath_CountPathSegments(paths, path);
    std::vector<Vertex> outline;
    for (int i = 0; i < count && count <= kMostSegments; ++i)
      outline.push_back(vertex_of(pdfium, pdfium->FPDFClipPath_GetPathSegment(paths, path, i),
                                  object.to_display));
    if (!outline.empty()) clip = intersection(clip, box_of(outline));
  }
  return clip;
}

std::optional<std::uint32_t> opaque_fill(const PdfiumLock& pdfium, const PageObject& object) {
  if (object.is_faded) return std::nullopt;
  return colour_of(object.object, pdfium->FPDFPageObj_GetFillColor, kOpaque);
}

std::optional<std::uint32_t> opaque_stroke(const PdfiumLock& pdfium, const PageObject& object) {
  if (object.is_faded) return std::nullopt;
  return colour_of(object.object, pdfium->FPDFPageObj_GetStrokeColor, kOpaque);
}

Path path_of(const PdfiumLock& pdfium, int count, const std::function<void*(int)>& segment_at) {
  using Step = PathStep::Kind;
  Path path;
  int curve_points = 0;
  for (int i = 0; i < count; ++i) {
    void* segment = segment_at(i);
    const auto [point, type] = vertex_of(pdfium, segment, {});
    Step kind = path.empty() || type == FPDF_SEGMENT_MOVETO ? Step::move : Step::line;
    if (kind == Step::line && type == FPDF_SEGMENT_BEZIERTO)
      kind = ++curve_points % 3 == 0 ? Step::curve : Step::control;
    path.push_back({kind, point});
    if (pdfium->FPDFPathSegment_GetClose(segment) != 0) path.push_back({Step::close, point});
  }
  return path;
}

}  // namespace hushpage::pdf
