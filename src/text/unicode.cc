#include "text/unicode.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "text/code_points.h"

namespace hushpage {
namespace {

icu::UnicodeString decode(std::string_view utf8) {
  return icu::UnicodeString::fromUTF8({utf8.data(), static_cast<std::int32_t>(utf8.size())});
}

bool has_character(std::string_view utf8, UBool (*matches)(UChar32)) {
  const icu::UnicodeString text = decode(utf8);
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    if (matches(text.char32At(i)) != 0) return true;
  }
  return false;
}

bool is_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char byte) { return (byte & 0x80) != 0; });
}

std::string normalise(std::string_view utf8, const icu::Normalizer2* (*form)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  return form(status)->normalize(decode(utf8), status).toUTF8String(result);
}

}  // namespace

std::u32string to_utf32(std::string_view utf8) {
  std::u32string text;
  for (std::size_t at = 0; at < utf8.size();) {
    const CodePoint next = code_point_at(utf8, at);
    text += static_cast<char32_t>(next.value);
    at = next.end;
  }
  return text;
}

std::string to_utf8(std::u32string_view text) {
  std::string utf8;
  for (const char32_t character : text) append_code_point(utf8, static_cast<int>(character));
  return utf8;
}

std::string plain_letters(std::string_view utf8) {
  if (is_ascii(utf8)) return std::string(utf8);
  std::string plain;
  for (const char32_t character : to_utf32(utf8)) {
    const bool is_form = (character >= 0xFB00 && character <= 0xFDFF) ||
                         (character >= 0xFE70 && character <= 0xFEFC);
    const std::string one = to_utf8({&character, 1});
    plain += is_form ? normalise(one, icu::Normalizer2::getNFKCInstance) : one;
  }
  return normalise(plain, icu::Normalizer2::getNFCInstance);
}

std::string skeleton_of(std::string_view utf8) {
  std::string skeleton;
  for (const char32_t character :
       to_utf32(is_ascii(utf8) ? std::string(utf8)
                               : normalise(utf8, icu::Normalizer2::getNFKDInstance))) {
    auto code = static_cast<UChar32>(character);
    if (u_isalnum(code) == 0 || character == U'\u0640') continue;
    if (character == U'\u064A' || character == U'\u0649') code = U'\u06CC';
    if (character == U'\u0643') code = U'\u06A9';
    append_code_point(skeleton, u_isdigit(code) != 0 ? '0' + u_charDigitValue(code)
                                                     : u_foldCase(code, U_FOLD_CASE_DEFAULT));
  }
  return skeleton;
}

std::string valid_utf8(std::string_view bytes) {
  std::string utf8;
  return decode(bytes).toUTF8String(utf8);
}

std::size_t count_code_points(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

bool is_mostly_right_to_left(std::string_view utf8) {
  const icu::UnicodeString text = decode(utf8);
  std::ptrdiff_t lead = 0;
  for (std::int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) {
    const UCharDirection direction = u_charDirection(text.char32At(i));
    if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) ++lead;
    if (direction == U_LEFT_TO_RIGHT) --lead;
  }
  return lead > 0;
}

bool has_letter(std::string_view utf8) { return has_character(utf8, u_isalpha); }

bool has_letter_or_digit(std::string_view utf8) { return has_character(utf8, u_isalnum); }

std::string lower_case(std::string_view utf8) {
  std::string lower;
  return decode(utf8).toLower(icu::Locale::getRoot()).toUTF8String(lower);
}

std::string upper_case(std::string_view utf8) {
  std::string upper;
  return decode(utf8).toUpper(icu::Locale::getRoot()).toUTF8String(upper);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string_view without_byte_order_mark(std::string_view utf8) {
  constexpr std::string_view kMark = "\uFEFF";
  return utf8.substr(utf8.starts_with(kMark) ? kMark.size() : 0);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string escape_html(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string encode_uri_path(std::string_view path) {
  constexpr std::string_view kKept =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if (kKept.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return encoded;
}

}  // namespace hushpage
