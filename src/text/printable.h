#pragma once

#include <string>
#include <string_view>

namespace hushpage {

/// With "?" for whatever could drive a terminal, reorder a line or hide in it, so that a file's
/// name can be shown safely.
std::string printable(std::string_view text);

}  // namespace hushpage
