#pragma once

#include "image/image.h"
#include "pdf/pdfium.h"

namespace hushpage::pdf {

/// Draws a loaded page's active objects and its annotations. `form` may be null. `flags` are
/// further ones of PDFium's.
Image draw_page(const PdfiumLock& pdfium, void* page, void* form, std::size_t width,
                std::size_t height, int flags = 0);

/// The first page of a PDF that we made in memory.
class OwnPage {
 public:
  OwnPage(const PdfiumLock& pdfium, std::string file);
  void* get() const { return page_.get(); }

 private:
  std::string file_;
  Handle document_, page_;
};

}  // namespace hushpage::pdf
