#pragma once

#include <string_view>

namespace hushpage::redaction {

/// Reads on in a text of which more may be to come, and notes whether that could matter.
class TextCursor {
 public:
  TextCursor(std::string_view text, std::size_t start) : at(start), text_(text) {}

  /// The byte at `at`; zero past the end.
  char peek() {
    wants_more_ = wants_more_ || at >= text_.size();
    return at < text_.size() ? text_[at] : '\0';
  }

  /// Moves past `word`, if that comes next.
  bool take(std::string_view word) {
    const std::size_t start = at;
    while (at - start < word.size() && peek() == word[at - start]) ++at;
    if (at - start == word.size()) return true;
    at = start;
    return false;
  }

  std::string_view text() const { return text_; }
  /// Whether any reading has met the end.
  bool wants_more() const { return wants_more_; }

  std::size_t at;

 private:
  std::string_view text_;
  bool wants_more_ = false;
};

}  // namespace hushpage::redaction
