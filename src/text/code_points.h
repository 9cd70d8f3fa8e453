#pragma once

// Walking through UTF-8.

#include <cstddef>
#include <string>
#include <string_view>

namespace hushpage {

/// Bytes of a text, `end` excluded.
struct Range {
  std::size_t begin = 0, end = 0;

  std::size_t size() const { return end - begin; }
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
  bool operator==(const Range&) const = default;
};

struct CodePoint {
  int value;  ///< U+FFFD for an ill-formed sequence.
  std::size_t end;
};

CodePoint decode_multibyte(std::string_view utf8, std::size_t at);

inline CodePoint code_point_at(std::string_view utf8, std::size_t at) {
  const auto first = static_cast<unsigned char>(utf8[at]);
  return first < 0x80 ? CodePoint{first, at + 1} : decode_multibyte(utf8, at);
}

void append_code_point(std::string& utf8, int value);

inline bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }
inline bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool is_ascii_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
inline bool is_ascii_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
inline bool is_ascii_letter(char byte) { return is_ascii_upper(byte) || is_ascii_lower(byte); }

/// Turns byte offsets into offsets in code points, in the time of the distance between calls.
class CodePointOffsets {
 public:
  explicit CodePointOffsets(std::string_view utf8) : text_(utf8) {}

  std::size_t operator()(std::size_t byte) {
    for (; byte_ < byte; ++byte_) count_ += is_continuation_byte(text_[byte_]) ? 0 : 1;
    for (; byte_ > byte; --byte_) count_ -= is_continuation_byte(text_[byte_ - 1]) ? 0 : 1;
    return count_;
  }

 private:
  std::string_view text_;
  std::size_t byte_ = 0, count_ = 0;
};

}  // namespace hushpage
