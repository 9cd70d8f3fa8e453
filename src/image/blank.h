#pragma once

#include "image/image.h"

namespace hushpage {

/// True if the page has no mark as large as a small letter. A scanner's grain, uneven light and
/// a little dust do not count. When in doubt it says no, since a blank page is never read.
bool is_blank(const Image& image);

}  // namespace hushpage
