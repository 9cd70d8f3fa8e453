#pragma once

// Words joined into pieces of lines. Boxes are in the page's frame.

#include <functional>
#include <span>

#include "document/document.h"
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
  /// If it has no words: the finished blocks, such as a table, whose place it keeps.
  std::vector<Block>* blocks = nullptr;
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
/// The same, corrected by the lines above and below: the wide spaces of justified text part
/// nothing, and a narrow one before a column does.
Fragments phrases_of(const Evidence& page, WordIds words);
/// From the top.
std::vector<Band> bands_of(Fragments fragments);
Fragments fragments_in(std::span<const Band> bands);
/// One fragment for each line, from the top, whatever its gaps.
Fragments lines_of(Fragments fragments);

/// The gaps of at least `width` that run past all the fragments, from the left.
std::vector<Interval> gutters_of(const Fragments& fragments, double width);

/// Must not be of no fragments.
Box box_of(const Fragments& fragments);
WordIds words_of(const Fragments& fragments);
/// From left to right, with spaces.
std::string text_of(const Evidence& page, const WordIds& words);

bool reads_right_to_left(const Evidence& page, const Fragments& fragments);
/// One em high, in a frame in which text that runs at `angle` is level.
Box level_box_of(const PageWord& word, double angle);
/// The median.
double size_of(const Evidence& page, const WordIds& words);
/// Takes the words that `is_taken` names out of `words`.
template <typename Test>
WordIds take_words(WordIds& words, const Test& is_taken) {
  const auto taken = std::ranges::stable_partition(words, std::not_fn(is_taken));
  WordIds result(taken.begin(), taken.end());
  words.erase(taken.begin(), taken.end());
  return result;
}

}  // namespace hushpage::layout
