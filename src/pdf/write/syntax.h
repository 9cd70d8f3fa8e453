#pragma once

// Values as PDF spells them.

#include <string>
#include <string_view>

#include "image/vector_page.h"

namespace hushpage::pdf {

std::string number(double value, int decimals = 2);
std::string numbers(Point point);
std::string numbers(const Affine& matrix);
std::string reference(int object);

/// Its lowest `bytes` bytes, the highest of them first.
std::string big_endian(std::uint64_t value, unsigned bytes);
/// The hexadecimal digits of UTF-16.
std::string utf16_digits(std::string_view utf8);
std::string text_string(std::string_view utf8);

/// The operands of a colour, 0xRRGGBB.
std::string colour_numbers(std::uint32_t colour);
/// The operators that build it.
std::string path_operators(const Path& path, int decimals = 2);
std::string path_operators(const Quad& quad);

}  // namespace hushpage::pdf
