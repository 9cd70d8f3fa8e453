#include "image/difference.h"

#include <cstring>

#include "image/colours.h"

namespace hushpage {

int distance_from_neighbours(const std::uint8_t* colour, const Image& image, std::size_t x,
                             std::size_t y, std::size_t reach) {
  if (colour_distance(colour, image.at(x, y)) == 0) return 0;
  int darker = 255;
  int lighter = 255;
  for (std::size_t row = y - std::min(y, reach); row < std::min(y + reach + 1, image.height);
       ++row) {
    for (std::size_t column = x - std::min(x, reach); column < std::min(x + reach + 1, image.width);
         ++column) {
      const std::uint8_t* other = image.at(column, row);
      darker = std::min(
          darker, std::max({other[0] - colour[0], other[1] - colour[1], other[2] - colour[2]}));
      lighter = std::min(
          lighter, std::max({colour[0] - other[0], colour[1] - other[1], colour[2] - other[2]}));
    }
  }
  return std::max({darker, lighter, 0});
}

void for_each_difference(const Image& first, const Image& second, int tolerance, std::size_t reach,
                         const std::function<void(std::size_t x, std::size_t y)>& visit) {
  constexpr std::size_t kStretch = 32;  // Most stretches of a row are the same in both.
  for (std::size_t y = 0; y < first.height; ++y) {
    for (std::size_t start = 0; start < first.width; start += kStretch) {
      const std::size_t end = std::min(start + kStretch, first.width);
      if (std::memcmp(first.at(start, y), second.at(start, y), (end - start) * Image::kChannels) ==
          0)
        continue;
      for (std::size_t x = start; x < end; ++x) {
        if (colour_distance(first.at(x, y), second.at(x, y)) > tolerance &&
            (distance_from_neighbours(first.at(x, y), second, x, y, reach) > tolerance ||
             distance_from_neighbours(second.at(x, y), first, x, y, reach) > tolerance))
          visit(x, y);
      }
    }
  }
}

}  // namespace hushpage
