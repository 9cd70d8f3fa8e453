#pragma once

#include <vector>

#include "image/image.h"
#include "models/granite_docling/config.h"

namespace hushpage::granite_docling {

/// 0 x 0 when the page fits one tile, and so has only its global view.
struct TileGrid {
  std::size_t rows = 0;
  std::size_t columns = 0;

  std::size_t tiles() const { return rows * columns + 1; }
};

/// A page as the reference's PIL processor cuts it: tiles row by row, then the global view.
class TiledPage {
 public:
  TiledPage(const Image& page, const TilingConfig& config);

  TileGrid grid() const { return grid_; }
  Image tile(std::size_t index) const;
  /// Whether it has no mark, nor a piece of its neighbour's. The global view never is.
  bool is_blank(std::size_t index) const;
  /// A tile's normalised values: a row per patch, each by channel, then y, then x.
  std::vector<float> patches(std::size_t index) const;

 private:
  TilingConfig config_;
  Image stretched_;
  TileGrid grid_;
};

}  // namespace hushpage::granite_docling
