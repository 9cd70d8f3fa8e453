#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hushpage {

bool is_right_to_left(char32_t character);
bool has_right_to_left(std::string_view utf8);

/// `visual` has one character for each piece of a line, from left to right. Gives the pieces'
/// indices in the order in which they are read.
std::vector<std::size_t> logical_order(std::u32string_view visual, bool is_right_to_left_line);

/// A word's characters from left to right.
std::u32string visual_order(std::string_view word);

}  // namespace hushpage
