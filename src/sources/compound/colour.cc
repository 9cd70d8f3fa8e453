#include "sources/compound/colour.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "sources/tables/key_path.h"

namespace hushpage::sources {

Colour colour_of(std::string_view text) {
  static const RE2 kDigits(R"((?:#|[[:xdigit:]]{2})?([[:xdigit:]]{6}))");
  static const RE2 kShort(R"(#([[:xdigit:]])([[:xdigit:]])([[:xdigit:]]))");
  static const RE2 kParts(R"(rgb\( *(\d{1,3}) *, *(\d{1,3}) *, *(\d{1,3}) *\))");
  if (text.empty()) return std::nullopt;
  if (is_one_of(text, " black windowtext ")) return kBlack;
  if (is_one_of(text, " white ")) return kWhite;
  const re2::StringPiece whole(text.data(), text.size());
  std::uint32_t red = 0;
  std::uint32_t green = 0;
  std::uint32_t blue = 0;
  if (RE2::FullMatch(whole, kDigits, RE2::Hex(&blue))) return blue;
  if (RE2::FullMatch(whole, kShort, RE2::Hex(&red), RE2::Hex(&green), RE2::Hex(&blue)))
    return 17 * (red << 16U | green << 8U | blue);
  if (RE2::FullMatch(whole, kParts, &red, &green, &blue)) return red << 16U | green << 8U | blue;
  return std::nullopt;
}

bool are_alike(Colour first, Colour second) {
  constexpr int kLeastDifference = 12;
  return first && second && std::ranges::all_of(std::array{0U, 8U, 16U}, [&](unsigned shift) {
           const auto channel = [&](std::uint32_t colour) {
             return static_cast<int>(colour >> shift & 255U);
           };
           return std::abs(channel(*first) - channel(*second)) < kLeastDifference;
         });
}

}  // namespace hushpage::sources
