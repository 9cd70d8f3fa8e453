#include "text/code_points.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace hushpage {

CodePoint decode_multibyte(std::string_view utf8, std::size_t at) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(utf8.data() + at);
  const auto available = static_cast<int>(std::min<std::size_t>(utf8.size() - at, U8_MAX_LENGTH));
  int length = 0;
  UChar32 value = 0;
  U8_NEXT_OR_FFFD(bytes, length, available, value);  // NOLINT(bugprone-inc-dec-in-conditions)
  return {value, at + length};
}

void append_code_point(std::string& utf8, int value) {
  std::array<std::uint8_t, U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, value);
  utf8.append(reinterpret_cast<const char*>(bytes.data()), length);
}

}  // namespace hushpage
