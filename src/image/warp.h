#pragma once

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage {

/// Whole pixels, `right` and `bottom` excluded.
struct PixelBox {
  /// The pixels of an image of that size that `box` touches.
  PixelBox(const Box& box, std::size_t width, std::size_t height);
  template <std::size_t Channels>
  PixelBox(const Box& box, const Raster<Channels>& image)
      : PixelBox(box, image.width, image.height) {}

  std::size_t width() const { return right - left; }
  std::size_t height() const { return bottom - top; }
  bool empty() const { return left == right || top == bottom; }
  Box box() const;

  std::size_t left, top, right, bottom;
};

template <std::size_t Channels>
Box extent_of(const Raster<Channels>& image) {
  return {0, 0, static_cast<double>(image.width), static_cast<double>(image.height)};
}

/// The image moved by `forward` onto a white one of that size, with bilinear interpolation.
/// Shifts by whole pixels and quarter turns are exact.
template <std::size_t Channels>
Raster<Channels> warp(const Raster<Channels>& image, const Affine& forward, double width,
                      double height);

/// The same where `forward` may shrink it: each pixel is the mean of those that it takes in.
GreyImage warp_smaller(const GreyImage& image, const Affine& forward, double width, double height);

/// Undoes the angle at which an image's text runs.
Image turn_level(const Image& image, double text_angle);

/// Both images have one size.
void copy_box(const Image& from, const Box& box, Image& to);

}  // namespace hushpage
