#include "models/granite_docling/tiling.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "image/blank.h"
#include "image/resample.h"
#include "image/warp.h"

namespace hushpage::granite_docling {
namespace {

// Gives the long edge a new length. The short one follows, truncated, in the reference's own
// floating-point steps, and is then rounded up to a multiple of `unit`.
Image resize_long_edge(const Image& image, std::size_t long_edge, std::size_t unit) {
  const double aspect = static_cast<double>(image.width) / static_cast<double>(image.height);
  const bool is_wide = image.width >= image.height;
  const auto length = static_cast<double>(long_edge);
  const auto exact = static_cast<std::size_t>(is_wide ? length / aspect : length * aspect);
  const std::size_t short_edge = std::max<std::size_t>(round_up(exact, unit), 1);
  return resize_lanczos(image, is_wide ? long_edge : short_edge, is_wide ? short_edge : long_edge);
}

}  // namespace

TiledPage::TiledPage(const Image& page, const TilingConfig& config)
    : config_(config),
      stretched_(resize_long_edge(resize_long_edge(page, config.long_edge, 2),
                                  round_up(config.long_edge, config.tile), config.tile)) {
  // A sliver's short edge can truncate to nothing, where the reference fails.
  if (std::min(stretched_.width, stretched_.height) < config.tile) {
    stretched_ = resize_lanczos(stretched_, round_up(stretched_.width, config.tile),
                                round_up(stretched_.height, config.tile));
  }
  if (std::max(stretched_.width, stretched_.height) > config.tile) {
    grid_ = {stretched_.height / config.tile, stretched_.width / config.tile};
  }
}

Image TiledPage::tile(std::size_t index) const {
  const std::size_t side = config_.tile;
  if (index + 1 == grid_.tiles()) return resize_lanczos(stretched_, side, side);
  return crop(stretched_, index % grid_.columns * side, index / grid_.columns * side, side, side);
}

bool TiledPage::is_blank(std::size_t index) const {
  if (index + 1 == grid_.tiles()) return false;
  const auto side = static_cast<double>(config_.tile);
  const std::size_t row = index / grid_.columns;
  const double left = static_cast<double>(index % grid_.columns) * side;
  const double top = static_cast<double>(row) * side;
  const double edge = side / 32;
  const PixelBox part({left - edge, top - edge, left + side + edge, top + side + edge}, stretched_);
  return hushpage::is_blank(crop(stretched_, part.left, part.top, part.width(), part.height()));
}

std::vector<float> TiledPage::patches(std::size_t index) const {
  const Image pixels = tile(index);
  const std::size_t side = config_.patch;
  std::vector<float> values;
  values.reserve(pixels.bytes.size());
  for (std::size_t top = 0; top < pixels.height; top += side) {
    for (std::size_t left = 0; left < pixels.width; left += side) {
      for (std::size_t c = 0; c < Image::kChannels; ++c) {
        for (std::size_t y = top; y < top + side; ++y) {
          for (std::size_t x = left; x < left + side; ++x) {
            const auto rescaled = static_cast<float>(pixels.at(x, y)[c] * config_.rescale);
            values.push_back((rescaled - config_.mean[c]) / config_.deviation[c]);
          }
        }
      }
    }
  }
  return values;
}

}  // namespace hushpage::granite_docling
