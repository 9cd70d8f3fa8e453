#pragma once

#include <string>
#include <string_view>

namespace hushpage {

/// Digits and signs as Unicode's raised or lowered characters, so that 10⁶ never reads as 106. A
/// text with anything else in it comes back as it is.
std::string as_script(std::string_view text, bool is_raised);

}  // namespace hushpage
