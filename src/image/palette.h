#pragma once

// Pages of few colours, which pack small without loss.

#include <optional>
#include <string>
#include <vector>

#include "image/paint.h"

namespace hushpage {

/// True for print on even paper, and false for a photograph or a grainy scan.
bool is_flat(const Image& image);
bool is_grey(const Image& image);

/// Rounds the blended pixels along sharp edges to a few levels, where the eye cannot tell.
void round_edges(Image& image);

struct IndexedImage {
  std::vector<Colour> palette;
  int bits = 8;  ///< Of an index: 1, 2, 4 or 8. The first pixel has a byte's highest.
  std::size_t row_bytes = 0;
  std::string rows;
};

/// Nothing if it has more than 256 colours.
std::optional<IndexedImage> index_colours(const Image& image);

}  // namespace hushpage
