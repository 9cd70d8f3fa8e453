#pragma once

// How a placeholder is written: [PERSON_1], or [PERSON_h3f9a0c5e71d2b846] for a keyed hash.

#include <algorithm>
#include <string>
#include <string_view>

#include "text/code_points.h"

namespace hushpage::pii {

inline constexpr std::size_t kHashDigits = 16;

struct PlaceholderText {
  Range type, id;
  std::size_t end = 0;  ///< 0 if there is no placeholder.
};

/// `at` is the place of a "[".
inline PlaceholderText placeholder_at(std::string_view text, std::size_t at) {
  constexpr std::size_t kLongest = 100;
  constexpr std::size_t kLongestNumber = 8;
  const std::string_view rest = text.substr(at + 1, kLongest);
  const std::string_view name = rest.substr(0, rest.find(']'));
  const std::size_t cut = name.rfind('_');
  if (name.size() == rest.size() || cut == std::string_view::npos) return {};
  const std::string_view id = name.substr(cut + 1);
  const auto has_only = [](std::string_view part, auto is_allowed) {
    return !part.empty() && std::ranges::all_of(part, is_allowed);
  };
  const auto is_hex = [](char c) { return is_ascii_digit(c) || (c >= 'a' && c <= 'f'); };
  const auto is_in_type = [](char c) { return is_ascii_upper(c) || is_ascii_digit(c) || c == '_'; };
  const bool is_hash =
      id.size() == 1 + kHashDigits && id.front() == 'h' && has_only(id.substr(1), is_hex);
  if (!has_only(name.substr(0, cut), is_in_type) ||
      !(is_hash || (id.size() <= kLongestNumber && has_only(id, is_ascii_digit)))) {
    return {};
  }
  return {{at + 1, at + 1 + cut}, {at + 2 + cut, at + 1 + name.size()}, at + 2 + name.size()};
}

/// Without its brackets.
inline std::string placeholder_name(std::string type, std::string_view id) {
  for (char& byte : type) byte = is_ascii_lower(byte) ? static_cast<char>(byte - 'a' + 'A') : byte;
  return type.append("_").append(id);
}

}  // namespace hushpage::pii
