#pragma once

#include <string_view>
#include <vector>

#include "text/code_points.h"

namespace hushpage::gliner2 {

/// The words of the `gliner2` package under Python 3.11: at each place a URL, an ASCII e-mail
/// address, an @handle, a hyphenated word, or any other character that is no space.
std::vector<Range> split_words(std::string_view text);

}  // namespace hushpage::gliner2
