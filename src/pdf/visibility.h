#pragma once

#include <functional>

#include "image/page_source.h"
#include "pdf/glyphs.h"

namespace hushpage::pdf {

/// Says which glyphs of a page are shown. A glyph is shown if the page looks different without it,
/// which covers every way of hiding one. Traces too faint to see are wiped from the page's pixels,
/// since raising the contrast would bring them out. `draw` draws the page again.
void confirm_text(const PdfiumLock& pdfium, const PageObjects& objects, PageText& text,
                  const std::function<Image()>& draw, PageImage& page);

}  // namespace hushpage::pdf
