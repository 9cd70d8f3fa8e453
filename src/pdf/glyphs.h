#pragma once

#include <vector>

#include "image/text_layer.h"
#include "pdf/objects.h"
#include "pdf/tags.h"

namespace hushpage::pdf {

/// The text of a loaded page.
struct PageText {
  std::vector<Glyph> glyphs;  ///< Those on the page. Each is `shown` unless it is `unpainted`.
  std::vector<void*> owners;  ///< Each glyph's object.
};

/// `extent` is the page as displayed.
PageText read_text(const PdfiumLock& pdfium, void* page, const PageObjects& objects,
                   const PageTags& tags, const Box& extent);

}  // namespace hushpage::pdf
