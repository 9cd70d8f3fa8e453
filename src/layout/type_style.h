#pragma once

#include "layout/fragments.h"

namespace hushpage::layout {

/// How most of some words are set.
struct TypeStyle {
  double size = 0;
  Typeface face;
  bool is_bold = false;
};

/// A line is bold, italic or of fixed pitch only if all its words are.
TypeStyle style_of_line(const Evidence& page, const WordIds& words);
/// That of the page's running text.
TypeStyle body_style(const Evidence& page, const WordIds& words);

}  // namespace hushpage::layout
