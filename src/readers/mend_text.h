#pragma once

// A reader's text held against the words that stand in its place on the page.

#include "document/page_check.h"
#include "layout/composition.h"
#include "readers/unread_ink.h"

namespace hushpage::reconciling {

using evidence::Evidence;
using evidence::PageWord;
using layout::WordIds;

/// The parts of a text between white space.
struct Tokens {
  explicit Tokens(std::string_view text);
  std::vector<Range> places;
  std::vector<std::string> keys;
};

/// What two readings of a word have in common if they agree.
std::string key_of(std::string_view word);

struct Mended {
  layout::Composition result;
  std::vector<Correction> corrections;
  std::size_t agreed = 0;       ///< Words.
  std::size_t unconfirmed = 0;  ///< The reader's words that were kept without the page's support.
};

/// `box` is the text's place. Words that the page lacks are taken out, unless `ink` has room for
/// them.
Mended mend_text(std::string_view text, const Evidence& page, const WordIds& words, const Box& box,
                 UnreadInk& ink);

}  // namespace hushpage::reconciling
