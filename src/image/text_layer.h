#pragma once

#include <string>
#include <vector>

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage {

enum class Visibility {
  shown,
  unpainted,  ///< It asks not to be drawn, as the OCR layer of a scan does.
  blended,    ///< Drawn, but it leaves no trace: white on white, clipped, or in a hidden layer.
  boxed,      ///< The same, on a dark ground: under an old black box.
};

/// In points, on the page as displayed.
struct Glyph {
  std::u32string text;  ///< Several letters for a ligature.
  Point origin;         ///< On the baseline.
  double angle = 0;     ///< Of the baseline, in degrees.
  double size = 0;      ///< The em.
  Box ink;
  Box cell;  ///< With its side bearings.
  int font = 0;
  bool is_bold = false;
  bool is_unmapped = false;  ///< Its font does not say which character it is.
  bool follows_space = false;
  Visibility visibility = Visibility::shown;
};

/// What a PDF says that its page reads.
struct TextLayer {
  std::vector<Glyph> glyphs;  ///< Without spaces. Those of one line are together.
  Image rest;  ///< The page's pixels without the shown glyphs; empty if there are none.
};

}  // namespace hushpage
