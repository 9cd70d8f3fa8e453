#pragma once

// As much of CSS as tells what is hidden, and how the rest looks.

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace hushpage::sources {

/// Properties and their values, in lower case.
using Declarations = std::map<std::string, std::string, std::less<>>;

/// Empty if it has none.
std::string value_of(const Declarations& declarations, std::string_view property);

void add_declarations(std::string_view style, Declarations& declarations);

/// Whether an element goes unseen with all that it holds.
bool hides(const Declarations& declarations);

/// For a `style` attribute. It has only what sets the look of text and boxes, in numbers and in
/// words that CSS or a common font gives, so it needs no search.
std::string write_allowed(const Declarations& declarations);

}  // namespace hushpage::sources
