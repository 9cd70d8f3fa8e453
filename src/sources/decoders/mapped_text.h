#pragma once

// Text that knows where each of its bytes stands in its file.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/code_points.h"

namespace hushpage::sources {

struct MappedView {
  std::string_view text;
  /// Where it starts, if its bytes are the file's own.
  std::size_t start = 0;
  /// Otherwise the place of each byte, and of its end.
  const std::uint32_t* places = nullptr;

  std::size_t size() const { return text.size(); }
  std::size_t place(std::size_t at) const { return places != nullptr ? places[at] : start + at; }
  Range raw() const { return {place(0), place(size())}; }
  MappedView part(Range range) const {
    return {range.in(text), start + range.begin,
            places != nullptr ? places + range.begin : nullptr};
  }
  MappedView from(std::size_t at) const { return part({at, size()}); }
};

/// Owns what a MappedView shows.
struct MappedText {
  std::string text;
  std::vector<std::uint32_t> places;

  MappedView view() const { return {text, 0, places.data()}; }
};

}  // namespace hushpage::sources
