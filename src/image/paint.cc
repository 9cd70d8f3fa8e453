#include "image/paint.h"

#include "image/warp.h"

namespace hushpage {

std::pair<std::size_t, std::size_t> touched_in_row(const Quad& quad, std::size_t row,
                                                   std::size_t width) {
  const auto top = static_cast<double>(row);
  Box reach{static_cast<double>(width), 0, 0, 1};
  for (std::size_t i = 0; i < quad.size(); ++i) {
    const auto [a, b] = std::minmax(quad[i], quad[(i + 1) % quad.size()],
                                    [](Point p, Point q) { return p.y < q.y; });
    if (b.y < top || a.y > top + 1) continue;
    const double slope = b.y > a.y ? (b.x - a.x) / (b.y - a.y) : 0;
    for (const double x :
         {a.x + slope * std::max(top - a.y, 0.0), b.x - slope * std::max(b.y - top - 1, 0.0)}) {
      reach.left = std::min(reach.left, x);
      reach.right = std::max(reach.right, x);
    }
  }
  const PixelBox pixels(reach, width, 1);
  return {pixels.left, pixels.right};
}

void fill(Image& image, const Quad& quad, Colour colour, double opacity) {
  const PixelBox rows(bounds_of(quad), image);
  for (std::size_t y = rows.top; y < rows.bottom; ++y) {
    const auto [first, end] = touched_in_row(quad, y, image.width);
    for (std::size_t x = first; x < end; ++x) {
      for (std::size_t c = 0; c < colour.size(); ++c)
        image.at(x, y)[c] =
            static_cast<std::uint8_t>(image.at(x, y)[c] * (1 - opacity) + colour[c] * opacity);
    }
  }
}

void draw_line(Image& image, Point from, Point to, double width, Colour colour, double opacity) {
  const Affine onto = Affine::turn(angle_of({from, to})).then(Affine::shift(from.x, from.y));
  fill(image,
       onto(corners_of({0, -width / 2, std::hypot(to.x - from.x, to.y - from.y), width / 2})),
       colour, opacity);
}

void draw_outline(Image& image, const Box& box, double width, Colour colour) {
  const Quad corners = corners_of(box);
  for (std::size_t i = 0; i < corners.size(); ++i)
    draw_line(image, corners[i], corners[(i + 1) % corners.size()], width, colour);
}

}  // namespace hushpage
