#pragma once

#include "layout/type_style.h"

namespace hushpage::layout {

/// In reading order.
std::vector<Block> read_columns(const Evidence& page, Fragments fragments, const TypeStyle& body);

}  // namespace hushpage::layout
