#pragma once

// Words joined into pieces of lines. Boxes are in the page's frame.

#include <span>

#include "document/table.h"
#include "evidence/evidence.h"

namespace hushpage::layout {

using evidence::Evidence;
using evidence::PageWord;
using WordIds = std::vector<std::size_t>;

/// Words side by side, with no wide gap and no rule between them.
struct Fragment {
  WordIds words;  ///< From left to right.
  Box box;
  double size = 0;
};
using Fragments = std::vector<Fragment>;

/// Fragments that no level line can part, from left to right.
struct Band {
  Fragments fragments;
  Box box;
  double size = 0;
};

struct Interval {
  double from = 0, to = 0;
  double width() const { return to - from; }
  double middle() const { return (from + to) / 2; }
};

Fragments fragments_of(const Evidence& page, WordIds words);
/// From the top.
std::vector<Band> bands_of(Fragments fragments);
Fragments fragments_in(std::span<const Band> bands);
/// One fragment for each line, from the top, whatever its gaps.
Fragments lines_of(Fragments fragments);

/// The gaps of at least `width` that run past all the fragments, from the left.
std::vector<Interval> gutters_of(const Fragments& fragments, double width);

/// Such as "•", "12." or "(b)".
bool is_list_marker(std::string_view word);
bool reads_right_to_left(const Evidence& page, const Fragments& fragments);
/// One em high, in a frame in which text that runs at `angle` is level.
Box level_box_of(const PageWord& word, double angle);
/// The median.
double size_of(const Evidence& page, const WordIds& words);

}  // namespace hushpage::layout
