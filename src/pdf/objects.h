#pragma once

#include <vector>

#include "image/text_layer.h"
#include "pdf/pdfium.h"

namespace hushpage::pdf {

struct TextObject {
  void* object = nullptr;
  int content_id = kNoIndex;        ///< By which the structure tree knows it.
  std::size_t drawings_before = 0;  ///< The others are painted over it.
};

/// What a loaded page paints, in Form XObjects too.
struct PageObjects {
  Affine to_display;  ///< From the page's own space.
  std::vector<TextObject> texts;
  std::vector<Drawing> drawings;
  std::vector<std::pair<void*, Box>> images;
};

/// `width` and `height` are the page's as displayed.
Affine display_transform(const PdfiumLock& pdfium, void* page, double width, double height);
PageObjects objects_of(const PdfiumLock& pdfium, void* page, double width, double height);

}  // namespace hushpage::pdf
