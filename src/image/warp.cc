#include "image/warp.h"

#include <numeric>

namespace hushpage {
namespace {

std::size_t within(double edge, std::size_t size) {
  return edge > 0 ? static_cast<std::size_t>(std::min(edge, static_cast<double>(size))) : 0;
}

}  // namespace

PixelBox::PixelBox(const Box& box, std::size_t width, std::size_t height)
    : left(within(std::floor(box.left), width)),
      top(within(std::floor(box.top), height)),
      right(std::max(within(std::ceil(box.right), width), left)),
      bottom(std::max(within(std::ceil(box.bottom), height), top)) {}

Box PixelBox::box() const {
  return {static_cast<double>(left), static_cast<double>(top), static_cast<double>(right),
          static_cast<double>(bottom)};
}

template <std::size_t Channels>
Raster<Channels> warp(const Raster<Channels>& image, const Affine& forward, double width,
                      double height) {
  constexpr std::int64_t kOne = 1 << 16;
  const auto side = [](double length) {
    return static_cast<std::size_t>(std::max(std::round(length), 1.0));
  };
  Raster<Channels> result(side(width), side(height), 255);
  const Affine back = forward.inverse();
  const auto fixed = [](double value) { return std::llround(value * kOne); };
  const auto last_x = static_cast<std::int64_t>(image.width - 1) * kOne;
  const auto last_y = static_cast<std::int64_t>(image.height - 1) * kOne;
  const std::int64_t step_x = fixed(back.a);
  const std::int64_t step_y = fixed(back.b);
  if (back.a == 1 && back.b == 0 && back.c == 0 && back.d == 1 && back.e == std::round(back.e) &&
      back.f == std::round(back.f)) {
    const PixelBox part(forward.bounds(extent_of(image)), result);
    const Point from = back(Point{part.box().left, part.box().top});
    for (std::size_t row = 0; row < part.height() && !part.empty(); ++row)
      std::copy_n(
          image.at(static_cast<std::size_t>(from.x), static_cast<std::size_t>(from.y) + row),
          part.width() * Channels, result.at(part.left, part.top + row));
    return result;
  }
  // In locals, since a store of a byte could change anything else.
  const std::uint8_t* const pixels = image.bytes.data();
  const auto stride = static_cast<std::int64_t>(image.width * Channels);
  for (std::size_t row = 0; row < result.height; ++row) {
    const Point start = back(Point{0.5, static_cast<double>(row) + 0.5});
    std::int64_t x = fixed(start.x - 0.5);
    std::int64_t y = fixed(start.y - 0.5);
    std::uint8_t* out = result.at(0, row);
    for (const std::uint8_t* end = out + result.width * Channels; out < end;
         out += Channels, x += step_x, y += step_y) {
      if (x < -kOne / 2 || y < -kOne / 2 || x > last_x + kOne / 2 || y > last_y + kOne / 2)
        continue;
      const std::int64_t u = std::clamp<std::int64_t>(x, 0, last_x);
      const std::int64_t v = std::clamp<std::int64_t>(y, 0, last_y);
      const std::int64_t across = u >> 8 & 255;
      const std::int64_t down = v >> 8 & 255;
      const std::uint8_t* above = pixels + (v >> 16) * stride + (u >> 16) * Channels;
      const std::uint8_t* below = down > 0 ? above + stride : above;
      const std::size_t next = across > 0 ? Channels : 0;
      for (std::size_t c = 0; c < Channels; ++c) {
        if ((above[c] & above[c + next] & below[c] & below[c + next]) == 255) continue;
        const std::int64_t upper = above[c] * (256 - across) + above[c + next] * across;
        const std::int64_t lower = below[c] * (256 - across) + below[c + next] * across;
        out[c] = static_cast<std::uint8_t>((upper * (256 - down) + lower * down + kOne / 2) >> 16);
      }
    }
  }
  return result;
}

template GreyImage warp(const GreyImage&, const Affine&, double, double);
template Image warp(const Image&, const Affine&, double, double);

GreyImage warp_smaller(const GreyImage& image, const Affine& forward, double width, double height) {
  // Interpolation reaches over two pixels, and passes over any others.
  const double factor = std::ceil(0.5 / forward.magnification());
  if (factor <= 1) return warp(image, forward, width, height);
  const auto side = static_cast<std::size_t>(factor);
  const GreyImage large =
      warp(image, forward.then(Affine::scale(factor, factor)),
           std::max(std::round(width), 1.0) * factor, std::max(std::round(height), 1.0) * factor);
  GreyImage result(large.width / side, large.height / side);
  for (std::size_t y = 0; y < result.height; ++y) {
    for (std::size_t x = 0; x < result.width; ++x) {
      std::size_t sum = 0;
      for (std::size_t row = y * side; row < (y + 1) * side; ++row)
        sum = std::accumulate(large.at(x * side, row), large.at(x * side, row) + side, sum);
      *result.at(x, y) = static_cast<std::uint8_t>(sum / (side * side));
    }
  }
  return result;
}

Image turn_level(const Image& image, double text_angle) {
  const Box extent = extent_of(image);
  const Frame frame(extent.right, extent.bottom, text_angle);
  return warp(image, frame.from_page, frame.width, frame.height);
}

void copy_box(const Image& from, const Box& box, Image& to) {
  const PixelBox part(box, from);
  for (std::size_t y = part.top; y < part.bottom && !part.empty(); ++y)
    std::copy_n(from.at(part.left, y), part.width() * Image::kChannels, to.at(part.left, y));
}

}  // namespace hushpage
