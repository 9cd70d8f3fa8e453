#include "text/scripts.h"

#include <string>
#include <string_view>

#include "text/unicode.h"

namespace hushpage {

std::string as_script(std::string_view text, bool is_raised) {
  constexpr std::string_view kLevel = "0123456789+-() ";
  const std::u32string_view moved = is_raised ? U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ " : U"₀₁₂₃₄₅₆₇₈₉₊₋₍₎ ";
  if (text.find_first_not_of(kLevel) != std::string_view::npos) return std::string(text);
  std::u32string script;
  for (const char byte : text) script += moved[kLevel.find(byte)];
  return to_utf8(script);
}

}  // namespace hushpage
