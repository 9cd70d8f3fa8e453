#include "ocr/text_bands.h"

#include "base/axis.h"

namespace hushpage::ocr {
namespace {

// PaddleOCR's own settings.
constexpr float kInBand = 0.3F;
constexpr double kLeastMean = 0.5;
constexpr double kGrowth = 1.6;

Band band_of(const std::vector<Point>& points) {
  const Axis axis = axis_of(points);
  // A short word has no direction to speak of.
  Band band{axis.along > 4.4 * axis.across && std::abs(axis.angle) < 60 ? axis.angle : 0};
  const Affine level = Affine::turn(-band.angle);
  const Point first = level(points.front());
  band.box = {first.x, first.y, first.x, first.y};
  for (const Point& point : points) {
    const auto [x, y] = level(point);
    band.box = band.box.joined({x, y, x, y});
  }
  band.box = band.box.padded(0.5, 0.5);
  const double margin = kGrowth * band.box.area() / (2 * (band.box.width() + band.box.height()));
  band.box = band.box.padded(margin, margin);
  return band;
}

}  // namespace

std::vector<Band> bands_in(std::span<const float> probabilities, std::size_t width) {
  constexpr std::size_t kFewestPixels = 9;
  std::vector<bool> is_seen(probabilities.size());
  std::vector<Band> bands;
  std::vector<std::size_t> pixels;
  const auto visit = [&](std::size_t at) {
    if (at >= probabilities.size() || probabilities[at] <= kInBand || is_seen[at]) return;
    is_seen[at] = true;
    pixels.push_back(at);
  };
  for (std::size_t start = 0; start < probabilities.size(); ++start) {
    visit(start);
    std::vector<Point> points;
    double sum = 0;
    while (!pixels.empty()) {
      const std::size_t at = pixels.back();
      pixels.pop_back();
      const std::size_t row = at / width;
      points.push_back({static_cast<double>(at % width) + 0.5, static_cast<double>(row) + 0.5});
      sum += probabilities[at];
      if (at % width > 0) visit(at - 1);
      if (at % width + 1 < width) visit(at + 1);
      if (row > 0) visit(at - width);
      visit(at + width);
    }
    if (points.size() >= kFewestPixels && sum >= kLeastMean * static_cast<double>(points.size()))
      bands.push_back(band_of(points));
  }
  return bands;
}

}  // namespace hushpage::ocr
