#pragma once

#include "layout/type_style.h"

namespace hushpage::layout {

/// The paragraphs, headings, captions and lists of one column.
std::vector<Block> paragraphs_of(const Evidence& page, const Fragments& column,
                                 const TypeStyle& body);

}  // namespace hushpage::layout
