#include "pdf/write/syntax.h"

#include "base/digest.h"
#include "text/unicode.h"

namespace hushpage::pdf {

// By whole numbers, since printf's decimal point depends on the locale.
std::string number(double value, int decimals) {
  constexpr double kLargest = 2e9;  // Readers take no larger integer.
  const long long scale = std::llround(std::pow(10, decimals));
  const long long scaled = std::llround(
      std::isnan(value) ? 0 : std::clamp(value, -kLargest, kLargest) * static_cast<double>(scale));
  std::string text = (scaled < 0 ? "-" : "") + std::to_string(std::abs(scaled) / scale);
  if (scaled % scale == 0) return text;
  text += "." + std::to_string(scale + std::abs(scaled) % scale).substr(1);
  return text.erase(text.find_last_not_of('0') + 1);
}

std::string numbers(Point point) { return number(point.x) + ' ' + number(point.y); }

std::string numbers(const Affine& matrix) {
  std::string text;
  for (const double factor : {matrix.a, matrix.b, matrix.c, matrix.d})
    text += number(factor, 6) + ' ';
  return text + number(matrix.e, 3) + ' ' + number(matrix.f, 3);
}

std::string reference(int object) { return std::to_string(object) + " 0 R"; }

std::string big_endian(std::uint64_t value, unsigned bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

std::string utf16_digits(std::string_view utf8) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += {static_cast<char>(unit >> 8U), static_cast<char>(unit)};
  };
  for (const char32_t character : to_utf32(utf8)) {
    if (character > 0xFFFF) add(0xD800 + ((character - 0x10000) >> 10U));
    add(character > 0xFFFF ? 0xDC00 + (character & 0x3FFU) : character);
  }
  return to_hex(bytes);
}

std::string text_string(std::string_view utf8) {
  const bool is_plain = std::ranges::all_of(utf8, [](char byte) {
    return byte >= ' ' && byte <= '~' && byte != '(' && byte != ')' && byte != '\\';
  });
  return is_plain ? "(" + std::string(utf8) + ")" : "<feff" + utf16_digits(utf8) + ">";
}

std::string colour_numbers(std::uint32_t colour) {
  const auto channel = [&](unsigned shift) { return number((colour >> shift & 255U) / 255.0, 3); };
  return channel(16) + ' ' + channel(8) + ' ' + channel(0);
}

std::string path_operators(const Path& path, int decimals) {
  constexpr std::array kOperators = {" m\n", " l\n", " ", " c\n", "h\n"};
  std::string text;
  for (const auto& [kind, point] : path) {
    if (kind != PathStep::Kind::close)
      text += number(point.x, decimals) + ' ' + number(point.y, decimals);
    text += kOperators.at(static_cast<std::size_t>(kind));
  }
  return text;
}

std::string path_operators(const Quad& quad) {
  Path path;
  for (const Point& corner : quad)
    path.push_back({path.empty() ? PathStep::Kind::move : PathStep::Kind::line, corner});
  path.push_back({PathStep::Kind::close});
  return path_operators(path);
}

}  // namespace hushpage::pdf
