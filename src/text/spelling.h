#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

/// ` Did you mean "redact"?` for a word that is a slip of the keys from one of `known`, or its
/// start. Otherwise "".
std::string did_you_mean(std::string_view word, const std::vector<std::string>& known);

}  // namespace hushpage
