#pragma once

#include <string>
#include <vector>

#include "text/code_points.h"

namespace hushpage {

// In a passage, these end a cell and a row. No finding runs across either.
inline constexpr char kCellEnd = '\x1F';
inline constexpr char kRowEnd = '\x1E';

/// A stretch of a file's text that is searched for personal data in one go.
struct Passage {
  /// A value whose heading its format gives, such as a JSON member.
  struct Headed {
    Range value;
    std::string heading;
  };

  std::string text;
  /// The rest is context, which belongs to the passages before and after.
  Range body;
  /// If so, only kCellEnd and kRowEnd shape the table; otherwise tables are found by their look.
  bool is_table = false;
  std::vector<Headed> headed;
  std::vector<Range> keys;   ///< In order. Names of members are words, not people, to a detector.
  bool is_from_ocr = false;  ///< If so, a value counts by its shape even where its checksum fails.
};

}  // namespace hushpage
