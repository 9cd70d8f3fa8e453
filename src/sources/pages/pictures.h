#pragma once

#include "document/document.h"
#include "hushpage/convert.h"
#include "image/image.h"

namespace hushpage {

/// Cuts each picture of a page out of its pixels, unless placeholders are wanted.
void attach_pictures(Page& page, const Image& pixels, const ConvertOptions& options);

/// Brings the pictures that came with a document into the wanted mode.
void convert_pictures(Page& page, const ConvertOptions& options);

}  // namespace hushpage
