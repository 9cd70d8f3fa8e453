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

inline constexpr int kNoIndex = -1;

struct Typeface {
  int font = kNoIndex;
  std::uint32_t colour = 0;  ///< 0xRRGGBB.
  bool is_italic = false, is_fixed_pitch = false, is_mathematical = false;
};

/// In points, on the page as displayed.
struct Glyph {
  std::u32string text;  ///< Several letters for a ligature.
  Point origin;         ///< On the baseline.
  double angle = 0;     ///< Of the baseline, in degrees.
  double size = 0;      ///< The em.
  Box ink;
  Box cell;  ///< With its side bearings.
  Typeface face;
  bool is_bold = false;
  bool is_struck = false;
  int link = kNoIndex, tag = kNoIndex;  ///< Indices into the layer's lists.
  bool lacks_font = false;              ///< It should be seen, but no font here can draw it.
  bool is_unmapped = false;             ///< Its font does not say which character it is.
  bool follows_space = false;
  Visibility visibility = Visibility::shown;
};

/// Anything on a page but text. In points, on the page as displayed.
struct Drawing {
  enum class Kind {
    rule,   ///< A level or upright line.
    frame,  ///< The outline of a rectangle.
    fill,   ///< A filled rectangle.
    shape,  ///< It has curves or slanted lines.
    image,
  };
  Kind kind = Kind::rule;
  Box box;
  std::uint32_t colour = 0;
};

/// A form's check box or radio button.
struct CheckBox {
  Box box;
  bool is_checked = false;
};

/// A paragraph, a heading or a cell of a tagged PDF.
struct Tag {
  static constexpr std::size_t kWidestSpan = 1000;

  int heading_level = 0;
  int table = kNoIndex;  ///< Numbered within the page. The rest is of a cell.
  std::size_t row = 0, row_span = 1, column_span = 1;
};

/// What a PDF says that its page reads.
struct TextLayer {
  std::vector<Glyph> glyphs;  ///< Without spaces. Those of one line are together.
  Image rest;  ///< The page's pixels without the shown glyphs; empty if there are none.
  std::vector<Drawing> drawings;  ///< In the order of painting.
  std::vector<CheckBox> check_boxes;
  std::vector<std::string> links;
  std::vector<Tag> tags;  ///< In the author's reading order.
};

}  // namespace hushpage
