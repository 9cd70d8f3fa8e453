#pragma once

#include <optional>

#include "layout/fragments.h"

namespace hushpage::layout {

/// The page with the turned headings of a table's columns set level at their feet, where the table
/// will find them; nothing if it has none.
std::optional<Evidence> with_headings_levelled(const Evidence& page);

}  // namespace hushpage::layout
