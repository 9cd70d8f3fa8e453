#pragma once

#include <vector>

#include "image/text_layer.h"
#include "pdf/pdfium.h"

namespace hushpage::pdf {

/// The text of a loaded page.
struct PageText {
  std::vector<void*> objects;  ///< Every text object, those in Form XObjects too.
  std::vector<Glyph> glyphs;   ///< Those on the page. Each is `shown` unless it is `unpainted`.
  std::vector<void*> owners;   ///< Each glyph's object.
};

/// `width` and `height` are the page's as displayed.
PageText read_text(const PdfiumLock& pdfium, void* page, double width, double height);

}  // namespace hushpage::pdf
