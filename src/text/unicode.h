#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hushpage {

/// Replaces each ill-formed sequence with U+FFFD, as Python and Rust do.
std::string valid_utf8(std::string_view bytes);

std::u32string to_utf32(std::string_view utf8);
std::string to_utf8(std::u32string_view text);

std::size_t count_code_points(std::string_view utf8);
/// By the number of letters of each direction.
bool is_mostly_right_to_left(std::string_view utf8);
bool has_letter(std::string_view utf8);
bool has_letter_or_digit(std::string_view utf8);

/// As Python's `lower`.
std::string lower_case(std::string_view utf8);
std::string upper_case(std::string_view utf8);

/// In NFC, with ligatures and Arabic presentation forms spelt out.
std::string plain_letters(std::string_view utf8);

/// What two readings of a word must share to be the same: its letters and digits, without case,
/// accents or the differences between Arabic and Persian forms. Empty if it has none.
std::string skeleton_of(std::string_view utf8);

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

std::string_view without_byte_order_mark(std::string_view utf8);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// As text between the tags of HTML or XML.
std::string escape_html(std::string_view text);

/// Percent-encodes everything but unreserved characters and "/".
std::string encode_uri_path(std::string_view path);

}  // namespace hushpage
