#include "evidence/photo.h"

#include "evidence/pix.h"
#include "image/colours.h"
#include "image/resample.h"
#include "image/warp.h"

namespace hushpage::evidence {
namespace {

constexpr double kSurveySide = 400;

double length_of(Point from, Point to) { return std::hypot(to.x - from.x, to.y - from.y); }

// Twice the area of a triangle, positive if its corners run clockwise.
double turn_of(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double area_of(const Quad& quad) {
  return (turn_of(quad[0], quad[1], quad[2]) + turn_of(quad[0], quad[2], quad[3])) / 2;
}

std::vector<const std::uint8_t*> rim_of(const Image& image) {
  constexpr std::size_t kSteps = 64;
  std::vector<const std::uint8_t*> rim;
  for (std::size_t i = 0; i < kSteps; ++i) {
    const std::size_t x = i * image.width / kSteps;
    const std::size_t y = i * image.height / kSteps;
    rim.insert(rim.end(), {image.at(x, 0), image.at(x, image.height - 1), image.at(0, y),
                           image.at(image.width - 1, y)});
  }
  return rim;
}

// How far the desk's own colours are from its usual one.
double grain_of(const Image& image, const Colour& desk) {
  std::vector<double> distances;
  for (const std::uint8_t* pixel : rim_of(image))
    distances.push_back(colour_distance(pixel, desk.data()));
  return std::max(45.0, 5 * median_of(distances));
}

// Paper in a shadow may be as dark as the desk.
bool has_other_hue(const std::uint8_t* pixel, const Colour& desk) {
  const auto share = [](const std::uint8_t* rgb, std::size_t c) {
    return (rgb[c] + 10.0) / (rgb[0] + rgb[1] + rgb[2] + 30);
  };
  return std::hypot(share(pixel, 0) - share(desk.data(), 0),
                    share(pixel, 2) - share(desk.data(), 2)) > 0.1;
}

// The pixels of the largest thing that is not desk, with its holes filled.
std::vector<Point> largest_thing(const Image& small, const Colour& desk) {
  const double least = grain_of(small, desk);
  // A sheet may reach over one edge of the photo.
  const std::vector<const std::uint8_t*> rim = rim_of(small);
  if (4 * std::ranges::count_if(
              rim, [&](const auto* pixel) { return colour_distance(pixel, desk.data()) > least; }) >
      std::ssize(rim))
    return {};
  GreyImage tones(small.width, small.height);
  for (std::size_t i = 0; i < tones.bytes.size(); ++i) {
    const std::uint8_t* pixel = &small.bytes[i * Image::kChannels];
    tones.bytes[i] =
        colour_distance(pixel, desk.data()) > least || has_other_hue(pixel, desk) ? 0 : 255;
  }
  const PixPointer closed = own(pixCloseSafeBrick(nullptr, darker_than(tones, 128).get(), 3, 3));
  const PixPointer filled = own(pixFillClosedBorders(closed.get(), 4));
  const PixPointer things = own(pixOpenBrick(nullptr, filled.get(), 7, 7));
  const std::vector<Box> parts = parts_of(things);
  if (parts.empty()) return {};
  const Box box = std::ranges::max(parts, {}, &Box::area);
  const GreyImage largest = grey_of(own(
      pixSelectBySize(things.get(), static_cast<int>(box.width()), static_cast<int>(box.height()),
                      8, L_SELECT_IF_BOTH, L_SELECT_IF_GTE, nullptr)));
  std::vector<Point> points;
  for (std::size_t y = 0; y < largest.height; ++y) {
    for (std::size_t x = 0; x < largest.width; ++x) {
      if (*largest.at(x, y) == 0)
        points.push_back({static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5});
    }
  }
  return points;
}

// The largest quadrilateral among the points, found by moving one corner at a time.
Quad corners_among(const std::vector<Point>& points) {
  const auto [first, third] = std::ranges::minmax(points, {}, [](Point p) { return p.x + p.y; });
  Quad quad{first, first, third, third};
  for (const std::size_t i : {1, 3, 0, 2, 1, 3, 0, 2}) {
    quad[i] = std::ranges::max(
        points, {}, [&](Point p) { return turn_of(quad[(i + 3) % 4], p, quad[(i + 1) % 4]); });
  }
  // Its top edge is the one that runs most nearly to the right.
  for (int turns = 0; turns < 3 && std::abs(angle_of(quad)) > 50; ++turns)
    std::ranges::rotate(quad, quad.begin() + 1);
  return quad;
}

}  // namespace

std::optional<PhotographedSheet> PhotographedSheet::find(const Image& photo) {
  constexpr int kPaper = 225;
  const Box whole = extent_of(photo);
  const Colour desk = median_colour(rim_of(photo));
  if (std::ranges::min(desk) > kPaper || std::min(whole.right, whole.bottom) < kSurveySide / 2)
    return std::nullopt;
  const double scale = kSurveySide / std::max(whole.right, whole.bottom);
  const Image small = resize_bicubic(photo, static_cast<std::size_t>(whole.right * scale) + 1,
                                     static_cast<std::size_t>(whole.bottom * scale) + 1);
  const std::vector<Point> points = largest_thing(small, desk);
  const auto area = static_cast<double>(points.size());
  if (area < 0.06 * extent_of(small).area() || area > 0.95 * extent_of(small).area())
    return std::nullopt;
  const Quad corners = corners_among(points);
  const Box box = bounds_of(corners);
  const bool is_band = (box.width() > 0.98 * extent_of(small).right ||
                        box.height() > 0.98 * extent_of(small).bottom) &&
                       area > 0.97 * box.area();
  // A card's round corners leave a little of it outside.
  if (is_band || area > 1.15 * area_of(corners) || area < 0.9 * area_of(corners))
    return std::nullopt;
  return PhotographedSheet(Affine::scale(whole.right / extent_of(small).right,
                                         whole.bottom / extent_of(small).bottom)(corners),
                           desk);
}

PhotographedSheet::PhotographedSheet(const Quad& corners, Colour desk)
    : desk_(desk),
      width_(std::round(
          std::max(length_of(corners[0], corners[1]), length_of(corners[3], corners[2])))),
      height_(std::round(
          std::max(length_of(corners[0], corners[3]), length_of(corners[1], corners[2])))) {
  const auto points_of = [](const Quad& quad) {
    std::shared_ptr<PTA> points(ptaCreate(4), [](PTA* owned) { ptaDestroy(&owned); });
    for (const auto& [x, y] : quad)
      ptaAddPt(points.get(), static_cast<float>(x), static_cast<float>(y));
    return points;
  };
  float* found = nullptr;
  getProjectiveXformCoeffs(points_of(corners_of({0, 0, width_, height_})).get(),
                           points_of(corners).get(), &found);
  if (found == nullptr) throw std::bad_alloc();
  std::copy_n(found, projection_.size(), projection_.begin());
  lept_free(found);
}

Point PhotographedSheet::in_photo(Point point) const {
  const auto [a, b, c, d, e, f, g, h] = projection_;
  const double depth = g * point.x + h * point.y + 1;
  return {(a * point.x + b * point.y + c) / depth, (d * point.x + e * point.y + f) / depth};
}

// Within a small tile, the projection is as good as affine.
Image PhotographedSheet::straighten(const Image& photo) const {
  constexpr std::size_t kTile = 32;
  constexpr auto kSide = static_cast<double>(kTile);
  Image sheet(static_cast<std::size_t>(width_), static_cast<std::size_t>(height_));
  for (std::size_t top = 0; top < sheet.height; top += kTile) {
    for (std::size_t left = 0; left < sheet.width; left += kTile) {
      const Point corner{static_cast<double>(left), static_cast<double>(top)};
      const Point origin = in_photo(corner);
      const Point across = in_photo({corner.x + kSide, corner.y});
      const Point down = in_photo({corner.x, corner.y + kSide});
      const Affine back{(across.x - origin.x) / kSide,
                        (across.y - origin.y) / kSide,
                        (down.x - origin.x) / kSide,
                        (down.y - origin.y) / kSide,
                        origin.x,
                        origin.y};
      const Image tile = warp(photo, back.inverse(), kSide, kSide);
      for (std::size_t y = top; y < std::min(top + kTile, sheet.height); ++y)
        std::copy_n(tile.at(0, y - top), std::min(kTile, sheet.width - left) * Image::kChannels,
                    sheet.at(left, y));
    }
  }
  return sheet;
}

Image PhotographedSheet::without_sheet(Image photo) const {
  // With its blurred edge and round corners.
  const double margin = std::max(width_, height_) / 80;
  Quad outline = corners_of(Box{0, 0, width_, height_}.padded(margin, margin));
  for (Point& corner : outline) corner = in_photo(corner);
  constexpr double kFaintestPrint = 70;
  const double grain = std::min(grain_of(photo, desk_), kFaintestPrint);
  fill(photo, outline, desk_);
  for (auto pixel = photo.bytes.begin(); pixel != photo.bytes.end(); pixel += Image::kChannels) {
    if (colour_distance(&*pixel, desk_.data()) <= grain) std::ranges::copy(desk_, pixel);
  }
  return photo;
}

}  // namespace hushpage::evidence
