#pragma once

// A sheet or a card that was photographed on a desk.

#include <array>
#include <optional>

#include "base/geometry.h"
#include "image/paint.h"

namespace hushpage::evidence {

class PhotographedSheet {
 public:
  /// None for a scan, or any other image whose edges are not all of one ground.
  static std::optional<PhotographedSheet> find(const Image& photo);

  /// The sheet as if seen from straight above.
  Image straighten(const Image& photo) const;
  /// From that image to the photo.
  Point in_photo(Point point) const;
  /// What else lies on the desk, on one even colour.
  Image without_sheet(Image photo) const;

 private:
  PhotographedSheet(const Quad& corners, Colour desk);

  Colour desk_;
  double width_, height_;
  std::array<float, 8> projection_{};
};

}  // namespace hushpage::evidence
