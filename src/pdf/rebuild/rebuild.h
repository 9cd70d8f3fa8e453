#pragma once

// Takes a page apart into glyphs, flat shapes and a picture of all else. Nothing is taken on
// trust: the shapes are drawn again, and the picture goes wherever they fall short of the page.

#include "image/page_source.h"
#include "pdf/glyphs.h"

namespace hushpage::pdf {

/// A loaded page whose text has been confirmed.
struct ConfirmedPage {
  void* page = nullptr;
  const PageObjects& objects;
  const PageText& text;
  const PageImage& image;
};

/// `probe` is from `probe_of`. The loaded page is spoilt afterwards.
VectorPage rebuild_page(const PdfiumLock& pdfium, const ConfirmedPage& source, std::string probe,
                        const std::vector<Quad>& bars);

}  // namespace hushpage::pdf
