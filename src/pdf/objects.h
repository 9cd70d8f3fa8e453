#pragma once

#include <functional>
#include <vector>

#include "image/text_layer.h"
#include "image/vector_page.h"
#include "pdf/pdfium.h"

namespace hushpage::pdf {

/// An object of a loaded page, and what the forms around it do to it.
struct PageObject {
  void* object = nullptr;
  Affine to_display;  ///< From the space in which it stands.
  Box clip;           ///< Without its own.
  bool is_faded = false;
};

struct TextObject : PageObject {
  int content_id = kNoIndex;        ///< By which the structure tree knows it.
  std::size_t drawings_before = 0;  ///< The others are painted over it.
};

/// What a loaded page paints, in Form XObjects too.
struct PageObjects {
  Affine to_display;  ///< From the page's own space.
  std::vector<TextObject> texts;
  std::vector<PageObject> paths;
  std::vector<Drawing> drawings;
  std::vector<std::pair<void*, Box>> images;
};

/// `width` and `height` are the page's as displayed.
Affine display_transform(const PdfiumLock& pdfium, void* page, double width, double height);
PageObjects objects_of(const PdfiumLock& pdfium, void* page, double width, double height);

Affine matrix_of(const PdfiumLock& pdfium, void* object);
/// A box around all that can show of it, as displayed.
Box clip_of(const PdfiumLock& pdfium, const PageObject& object);
/// As 0xRRGGBB; nothing if what lies behind shows through.
std::optional<std::uint32_t> opaque_fill(const PdfiumLock& pdfium, const PageObject& object);
std::optional<std::uint32_t> opaque_stroke(const PdfiumLock& pdfium, const PageObject& object);
/// From `count` of PDFium's segments.
Path path_of(const PdfiumLock& pdfium, int count, const std::function<void*(int)>& segment_at);

}  // namespace hushpage::pdf
