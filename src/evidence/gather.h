#pragma once

#include "evidence/page_ocr.h"
#include "image/page_source.h"

namespace hushpage::evidence {

enum class Ocr {
  always,
  where_written,  ///< On a born-digital page, only for the pictures that look like writing.
  if_much_text,   ///< Only where it takes less time than drafting from it saves.
};

/// The words of a page: its text layer where the pixels confirm it, and OCR for the other ink.
/// `page` is page `index` of `source`, drawn with its text layer. If Tesseract or a language is
/// missing, that ink is left unread and `ocr_problem` says why.
Evidence gather(PageSource& source, int index, const PageImage& page, const PageOcr& page_ocr,
                const Observer& observer, Ocr ocr = Ocr::always);

/// Adds the word U+FFFD for each stretch of unread writing, so that the text shows its gaps. False
/// if there is none.
bool mark_gaps(Evidence& evidence);

}  // namespace hushpage::evidence
