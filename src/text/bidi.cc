#include "text/bidi.h"

#include <unicode/ubidi.h>

#include <unicode/unistr.h>
#include <numeric>

#include "text/unicode.h"

namespace hushpage {

bool is_right_to_left(char32_t character) {
  if (character < 0x590) return false;
  const UCharDirection direction = u_charDirection(static_cast<UChar32>(character));
  return direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC;
}

bool has_right_to_left(std::string_view utf8) {
  for (const char32_t character : to_utf32(utf8)) {
    if (is_right_to_left(character)) return true;
  }
  return false;
}

std::vector<std::size_t> logical_order(std::u32string_view visual, bool is_right_to_left_line) {
  std::u16string units;  // One for each piece, so that the indices agree.
  for (const char32_t character : visual)
    units += character <= 0xFFFF           ? static_cast<char16_t>(character)
             : is_right_to_left(character) ? u'\u05D0'
                                           : u'a';
  std::vector<std::int32_t> order(units.size());
  std::iota(order.begin(), order.end(), 0);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setReorderingMode(bidi.getAlias(), UBIDI_REORDER_INVERSE_LIKE_DIRECT);
  ubidi_setPara(bidi.getAlias(), units.data(), static_cast<std::int32_t>(units.size()),
                is_right_to_left_line ? UBIDI_RTL : UBIDI_LTR, nullptr, &status);
  ubidi_getVisualMap(bidi.getAlias(), order.data(), &status);
  return {order.begin(), order.end()};
}

std::u32string visual_order(std::string_view word) {
  if (!has_right_to_left(word)) return to_utf32(word);
  const icu::UnicodeString logical = icu::UnicodeString::fromUTF8(word);
  std::u16string visual(static_cast<std::size_t>(logical.length()), u' ');
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUBiDiPointer bidi(ubidi_open());
  ubidi_setPara(bidi.getAlias(), logical.getBuffer(), logical.length(), UBIDI_RTL, nullptr,
                &status);
  ubidi_writeReordered(bidi.getAlias(), visual.data(), logical.length(), UBIDI_DO_MIRRORING,
                       &status);
  std::string utf8;
  return to_utf32(icu::UnicodeString(visual.data(), logical.length()).toUTF8String(utf8));
}

}  // namespace hushpage
