#pragma once

#include "document/document.h"
#include "image/page_source.h"

namespace hushpage {

/// The page with its blocks in reading order, its corrections and its unread ink, as a PNG.
std::string draw_layout(const Page& page, const PageImage& image);

}  // namespace hushpage
