#pragma once

#include <map>

#include "image/text_layer.h"
#include "pdf/pdfium.h"

namespace hushpage::pdf {

/// A page's part of the structure tree.
struct PageTags {
  std::vector<Tag> tags;
  std::map<int, int> by_content_id;
};

PageTags tags_of(const PdfiumLock& pdfium, void* page);

}  // namespace hushpage::pdf
