#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/code_points.h"

namespace hushpage::pii {

/// A text as rules see it: compatibility forms unified, accents and invisible characters dropped,
/// every script's digits, dashes, quotes and spaces made ASCII, and every line end, with the
/// spaces around it, a line feed.
class FoldedText {
 public:
  explicit FoldedText(std::string_view original);

  std::string_view cased() const { return cased_; }
  /// Byte for byte beside `cased`.
  std::string_view lower() const { return lower_; }

  /// Moves an end that lies within one character's folding, such as the "1⁄2" of "½", past it.
  std::size_t character_end(std::size_t end) const;
  /// Includes what was dropped after the range, such as a last letter's accent.
  Range to_original(Range folded) const;
  Range from_original(Range original) const;
  /// Where the character at a place of the folded text began in the original.
  std::size_t origin_of(std::size_t folded) const { return origins_[folded]; }

 private:
  void append_ascii(std::string_view run, std::size_t origin);
  void append_line_end(std::size_t origin);

  std::string cased_, lower_;
  std::vector<std::uint32_t> origins_;  // For each byte and the end: where its character began.
};

}  // namespace hushpage::pii
