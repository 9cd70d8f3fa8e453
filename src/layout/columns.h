#pragma once

#include "document/document.h"
#include "layout/fragments.h"

namespace hushpage::layout {

/// Blocks in reading order, without regions. `body_size` is the page's usual em.
std::vector<Block> read_columns(const Evidence& page, Fragments fragments, double body_size);

}  // namespace hushpage::layout
