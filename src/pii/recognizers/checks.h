#pragma once

#include <string_view>

namespace hushpage::pii {

/// Whether a match, as it is written, is a valid value.
using Check = bool (*)(std::string_view);

/// By the name that rules/patterns.json gives it; null if there is none.
Check find_check(std::string_view name);

}  // namespace hushpage::pii
