#include "sources/verify.h"

#include <algorithm>

#include "text/code_points.h"
#include "text/unicode.h"

namespace hushpage::sources {
namespace {

constexpr std::size_t kOpeningBytes = 6;
constexpr std::size_t kShortestNumber = 8;

bool is_blank(char byte) { return static_cast<unsigned char>(byte) <= ' '; }
bool is_in_word(char byte) { return is_ascii_letter(byte) || is_ascii_digit(byte); }
char folded(char byte) { return is_ascii_upper(byte) ? static_cast<char>(byte - 'A' + 'a') : byte; }

std::uint64_t opening_of(std::string_view text) {
  std::uint64_t opening = 0;
  for (std::size_t at = 0, taken = 0; at < text.size() && taken < kOpeningBytes; ++at) {
    if (is_blank(text[at])) continue;
    opening = opening << 8U | static_cast<unsigned char>(folded(text[at]));
    ++taken;
  }
  return opening;
}

// `value` has no white space.
bool starts_with_value(std::string_view text, std::string_view value) {
  std::size_t at = 0;
  for (const char byte : value) {
    while (at < text.size() && is_blank(text[at])) ++at;
    if (at == text.size() || folded(text[at]) != folded(byte)) return false;
    ++at;
  }
  // "Mark Price" is a name, and "mark price" is not.
  if (is_ascii_upper(value[0]) && value[0] != text[0] &&
      value.find_first_of("@0123456789") == std::string_view::npos)
    return false;
  // A digit after a letter may be a footnote mark.
  return at == text.size() || !is_in_word(text[at]) ||
         (is_ascii_letter(value.back()) && is_ascii_digit(text[at]));
}

}  // namespace

void RemovedValues::add(std::string_view value) {
  std::string compact(value);
  std::erase_if(compact, is_blank);
  if (trim(value).find_first_of(" @0123456789") != std::string_view::npos &&
      count_code_points(compact) >= (has_letter(compact) ? kOpeningBytes : kShortestNumber))
    by_opening_[opening_of(compact)].insert(compact);
}

std::multiset<std::string> RemovedValues::mentions_in(std::string_view text) const {
  std::multiset<std::string> mentions;
  for (std::size_t at = 0; at < text.size() && !by_opening_.empty(); ++at) {
    if (is_blank(text[at]) || (at > 0 && is_in_word(text[at - 1]))) continue;
    const auto candidates = by_opening_.find(opening_of(text.substr(at)));
    if (candidates == by_opening_.end()) continue;
    for (const std::string& value : candidates->second) {
      if (starts_with_value(text.substr(at), value)) mentions.insert(value);
    }
  }
  return mentions;
}

}  // namespace hushpage::sources
