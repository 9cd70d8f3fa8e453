#pragma once

// A page as passages: its words in reading order, with its cells and form values as fields.

#include "document/passage.h"
#include "sources/pages/page_findings.h"
#include "sources/pages/table_fields.h"

namespace hushpage::pages {

struct PageText {
  Passage passage;
  std::vector<WordSpan> words;  ///< In order.

  /// The words that overlap a stretch of the passage.
  std::vector<std::size_t> words_in(Range place) const;
};

struct PageTexts {
  PageText body;  ///< What goes on from page to page.
  /// Running headers, and other readings of the same words where the layout is unsure.
  std::vector<PageText> views;
  std::vector<PageField> form_fields;  ///< By the record's words.
};

/// Makes the passages of one file's pages, which it must get in order.
class PageTextReader {
 public:
  /// Each word of the record that has a letter or a digit is in at least one of them.
  PageTexts texts_of(const PageRecord& record, const evidence::Evidence& evidence);

 private:
  TableFields tables_;
};

/// A body between the end of the body before it and the start of the one after it, since a value
/// may cross a page break. Either neighbour may be empty.
PageText with_neighbours(PageText body, const Passage& before, const Passage& after);

/// All of a record's words, in reading order.
std::vector<std::size_t> reading_order(const PageRecord& record);

/// Some of its words, with a space after each.
PageText plain_text_of(const PageRecord& record, const std::vector<std::size_t>& words);

}  // namespace hushpage::pages
