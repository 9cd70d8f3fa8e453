#pragma once

#include <string_view>

namespace hushpage {

/// Gives bytes to each parser that we wrote, and its result to each writer. A parser may refuse
/// them; anything else that goes wrong throws.
void exercise_parsers(std::string_view bytes);

}  // namespace hushpage
