#pragma once

#include <optional>

#include "layout/fragments.h"

namespace hushpage::layout {

/// The page with each drop capital set on its paragraph's first line; nothing if it has none.
std::optional<Evidence> with_capitals_raised(const Evidence& page);

}  // namespace hushpage::layout
