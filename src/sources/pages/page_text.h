#pragma once

// A page as the text redactor should see it: with its line ends, wide gaps and cells.

#include "document/passage.h"
#include "sources/pages/form_fields.h"
#include "sources/pages/page_findings.h"

namespace hushpage::redaction {

struct PageText {
  Passage passage;
  std::vector<WordSpan> words;  ///< In order.

  /// The words that overlap a stretch of the passage.
  std::vector<std::size_t> words_in(Range place) const;
};

struct PageTexts {
  PageText body;  ///< What goes on from page to page.
  /// Running headers, the values of forms, tables by column, and a model's own reading.
  PageText aside;
};

/// Each word of the record is in at least one of them. `blocks` are the evidence's own layout.
PageTexts texts_of(const PageRecord& record, const evidence::Evidence& evidence,
                   const std::vector<Block>& blocks, const Form& form);

/// All of a record's words, in reading order.
std::vector<std::size_t> reading_order(const PageRecord& record);

/// Some of its words, with a space after each.
PageText plain_text_of(const PageRecord& record, const std::vector<std::size_t>& words);

}  // namespace hushpage::redaction
