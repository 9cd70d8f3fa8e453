#include "text/printable.h"

#include <unicode/uchar.h>

#include "text/unicode.h"

namespace hushpage {

std::string printable(std::string_view text) {
  constexpr auto kUnseen = U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  std::u32string characters = to_utf32(valid_utf8(text));
  for (char32_t& character : characters) {
    const auto code = static_cast<UChar32>(character);
    // Persian words and emoji need their joiners.
    if ((U_GET_GC_MASK(code) & kUnseen) != 0 && u_hasBinaryProperty(code, UCHAR_JOIN_CONTROL) == 0)
      character = U'?';
  }
  return to_utf8(characters);
}

}  // namespace hushpage
