#pragma once

// The normalizers of the tokenizers library. Each keeps where its characters came from.

#include <string>
#include <string_view>
#include <vector>

#include "text/code_points.h"

namespace hushpage {

struct AlignedText {
  AlignedText() = default;
  explicit AlignedText(std::string_view original);

  void append(int code_point, Range origin);
  /// Puts `replacement` in the place of `part` of `source`: character for character, and any
  /// further ones in the place of the last.
  void append(std::string_view replacement, const AlignedText& source, Range part);
  Range origin_of(Range part) const {
    return {origins[part.begin].begin, origins[part.end - 1].end};
  }

  std::string text;
  std::vector<Range> origins;  ///< For each byte, the original character that it came from.
};

/// Character by character, so a final sigma is not special.
AlignedText lower_cased(const AlignedText& source);
AlignedText composed(const AlignedText& source);
AlignedText without_accents(const AlignedText& source);
AlignedText stripped_right(AlignedText source);

}  // namespace hushpage
