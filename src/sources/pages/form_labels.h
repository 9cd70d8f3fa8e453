#pragma once

// Which lines of a page may name a value.

#include <optional>

#include "sources/pages/page_lines.h"
#include "sources/tables/cell.h"

namespace hushpage::pages {

inline constexpr std::size_t kLongestLabel = 8;  // In words.

struct Label {
  const Line& line;
  const Line& last_line;  ///< Another one if it wraps, or has a hint such as "(dd/mm/yyyy)" below.
  std::string text;
  pii::Heading heading;     ///< If the rules know it.
  Side side = Side::right;  ///< Where a value beside it would be.
};

std::optional<Label> label_at(const Line& line, const TidyPage& page, const PageLines& lines);

/// Drops the number of a form's box, such as "3.", "1a" or "e", if a known label follows.
std::string without_number(const std::string& text);
/// The same, and with one letter mended if OCR doubted it.
std::string label_text_of(std::span<const std::size_t> words, const TidyPage& page);

/// `text` must outlive the result.
inline sources::Cell cell_of(const std::string& text) { return {text, {0, text.size()}}; }

/// "Mary Street" ends in a word that is a label.
bool may_be_name(const std::string& text);
bool is_address(pii::Heading heading);

bool has_colon(const Line& line);
bool is_known_label(const Line& line);
inline bool is_label(const Line& line) { return has_colon(line) || is_known_label(line); }
bool could_be_label(const Line& line);

inline bool is_smaller(const Line& a, const Line& b) { return a.size < 0.87 * b.size; }
inline bool differ_in_style(const Line& a, const Line& b) {
  return a.is_bold != b.is_bold || is_smaller(a, b) || is_smaller(b, a);
}

/// For a caption that stands under its value, as "Signature" does: that value, or null if it is
/// not filled in. Nothing for any other line.
std::optional<const Line*> value_over(const Line& caption, const PageLines& lines);

}  // namespace hushpage::pages
