#pragma once

#include "evidence/scanner.h"
#include "image/page_source.h"

namespace hushpage::evidence {

/// The words of a page: its text layer where the pixels confirm it, and OCR for the other ink.
/// `page` is page `index` of `source`, drawn with its text layer. If Tesseract or a language is
/// missing, that ink is left unread and `ocr_problem` says why.
Evidence gather(PageSource& source, int index, const PageImage& page, const Scanner& scanner,
                const Observer& observer);

}  // namespace hushpage::evidence
