#pragma once

// Values that run over the end of a line.

#include <functional>

#include "sources/pages/page_lines.h"

namespace hushpage::pages {

/// Whether the last word of a line and the first of the next are surely parts of one e-mail address
/// or number, as "edda@" and "example.org" are.
bool is_one_word(std::string_view end, std::string_view start);

/// Lines below one another that may belong together.
struct Stack {
  std::vector<WordIds> lines;
  bool is_broken_in_words = false;  ///< If so, no space belongs between them.
};

/// The readings that the running text lacks: the lines of an address that the layout has parted or
/// mixed with another's, a sentence that it has cut, and a word that was too long for its cell.
/// `follows(a, b)` says whether that text has word `b` straight after word `a`.
std::vector<Stack> stacks_of(const TidyPage& page, const PageLines& lines,
                             const std::function<bool(std::size_t, std::size_t)>& follows);

}  // namespace hushpage::pages
