#pragma once

#include "image/page_source.h"
#include "image/paint.h"

namespace hushpage::pdf {

/// The pixels of a page that its bars cover. Places are in points.
class BarMask {
 public:
  BarMask(const std::vector<Quad>& bars, const PageImage& page)
      : bars_(bars), to_pixels_(page.to_pixels()), mask_(page.pixels.width, page.pixels.height, 1) {
    burn(mask_);
  }

  void burn(Image& pixels) const {
    for (const Quad& bar : bars_) fill(pixels, to_pixels_(bar), {0, 0, 0});
  }
  bool covers(Point point) const {
    const auto [x, y] = to_pixels_(point);
    return x >= 0 && y >= 0 && x < static_cast<double>(mask_.width) &&
           y < static_cast<double>(mask_.height) &&
           *mask_.at(static_cast<std::size_t>(x), static_cast<std::size_t>(y)) == 0;
  }
  bool may_touch(const Box& box) const {
    return std::ranges::any_of(
        bars_, [&](const Quad& bar) { return bounds_of(bar).shared_area(box) > 0; });
  }

 private:
  const std::vector<Quad>& bars_;
  Affine to_pixels_;
  Image mask_;
};

}  // namespace hushpage::pdf
