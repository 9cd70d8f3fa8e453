#pragma once

#include <map>

#include "layout/fragments.h"
#include "sources/pages/page_findings.h"

namespace hushpage::pages {

using layout::WordIds;

/// A page's words as a reader takes them: without footnote marks, line numbers and the dots or
/// underscores that lead to a value, and with letters that stand one to a box joined.
struct TidyPage {
  TidyPage(const PageRecord& record, evidence::Evidence original);

  /// With a space between them.
  std::string text_of(std::span<const std::size_t> ids) const;

  /// Its words have the ids of the record's, so those that only a model read come last.
  evidence::Evidence evidence;
  WordIds words;  ///< The printed ones that are left.
  /// The first of a row of boxed letters has the text of them all. These are their places in it.
  std::map<std::size_t, std::vector<WordSpan>> boxed_letters;
  std::vector<std::size_t> stamped_numbers;  ///< They are not among the words.
};

}  // namespace hushpage::pages
