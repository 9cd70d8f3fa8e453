#pragma once

#include "document/document.h"
#include "layout/fragments.h"

namespace hushpage::layout {

struct Margins {
  std::vector<Block> before, after;
};

/// Takes numbers that count the lines out of `words`, and what may be a running header or footer.
/// Only other pages can confirm those: see PageJoiner.
Margins take_margins(const Evidence& page, WordIds& words, double em);

}  // namespace hushpage::layout
