#pragma once

#include "image/text_layer.h"
#include "pdf/pdfium.h"

namespace hushpage::pdf {

/// Boxes are on the page as displayed.
struct Annotations {
  bool has_typed_text = false;
  std::vector<std::pair<Box, std::string>> links;
  std::vector<Box> struck;
  std::vector<CheckBox> check_boxes;
  std::vector<Box> pictures;  ///< Stamps, ink and the like.
};

/// `form` may be null.
Annotations annotations_of(const PdfiumLock& pdfium, void* document, void* form, void* page,
                           const Affine& to_display);

/// Notes which of a layer's glyphs are linked, and which an annotation or a line strikes out.
void mark_glyphs(const Annotations& annotations, TextLayer& layer);

}  // namespace hushpage::pdf
