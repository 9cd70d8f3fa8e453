#pragma once

#include "document/document.h"
#include "layout/fragments.h"

namespace hushpage::layout {

/// The paragraphs, headings and lists of one column. `body_size` is the page's usual em.
std::vector<Block> paragraphs_of(const Evidence& page, const Fragments& column, double body_size);

}  // namespace hushpage::layout
