#pragma once

#include "document/document.h"
#include "layout/fragments.h"

namespace hushpage::layout {

struct Margins {
  std::vector<Block> before, after;
};

/// Takes running headers and footers, and numbers that count the lines, out of `words`.
Margins take_margins(const Evidence& page, WordIds& words);

}  // namespace hushpage::layout
