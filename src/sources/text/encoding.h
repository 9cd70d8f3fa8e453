#pragma once

// Bytes to UTF-8 and back, through ICU. A failure gives the cause alone.

#include <memory>
#include <string>
#include <string_view>

#include "sources/input.h"

struct UConverter;

namespace hushpage::sources {

inline constexpr const char* kUtf8 = "UTF-8";
/// UTF-8 but for a few bytes. Each of those is decoded to kStrayBytes plus its value, a character
/// for private use, and is written back as it was.
inline constexpr const char* kMostlyUtf8 = "UTF-8 with stray bytes";
inline constexpr int kStrayBytes = 0x10FE00;

/// ICU's name for `wanted`, or if that is empty, for the encoding that ICU finds. Refuses what is
/// no text.
std::string choose_encoding(const Input& source, const std::string& wanted);

/// Refuses an encoding that ICU does not know.
void check_encoding(const std::string& name);

/// Converts a stream, a part at a time. A byte order mark stays a character, so that it comes back.
class Transcoder {
 public:
  Transcoder(const std::string& from, const std::string& to);
  std::string convert(std::string_view part, bool is_last);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// A source as UTF-8. It refuses bytes that would not be written back as they are.
class Decoder {
 public:
  Decoder(Input source, const std::string& encoding);
  /// Appends whole characters; false at the end.
  bool append_to(std::string& text);
  std::uint64_t bytes_read() const { return offset_; }

 private:
  Input source_;
  std::string encoding_;
  Transcoder forth_, back_;
  std::string unmatched_;  // Read, and not yet given back by back_.
  std::uint64_t offset_ = 0;
  bool has_ended_ = false;
};

}  // namespace hushpage::sources
