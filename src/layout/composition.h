#pragma once

// Words become text that remembers where it came from.

#include "layout/fragments.h"

namespace hushpage::layout {

struct Composition {
  std::string text;
  std::vector<WordSpan> words;

  void add_word(const Evidence& page, std::size_t id);
  /// `line` is in reading order. Unless `is_hard_break`, it follows after a space, or mends a word
  /// that a hyphen split.
  void add_line(const Evidence& page, std::span<const std::size_t> line, bool is_hard_break);
};

WordIds in_reading_order(const Evidence& page, const Fragment& line, bool is_right_to_left);

/// As one run of text, such as a cell's. Words that are turned against the page come last.
Composition compose(const Evidence& page, const Fragments& fragments, bool keeps_lines = false);

Block block_of(Composition composition, BlockKind kind);

/// Whether a line ends in the middle of a word that goes on with `next`.
bool is_split_by_hyphen(std::string_view end_of_line, std::string_view next);

}  // namespace hushpage::layout
