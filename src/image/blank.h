#pragma once

#include "base/geometry.h"
#include "image/image.h"

namespace hushpage {

/// True if the page has no mark as large as a small letter. A scanner's grain, uneven light and
/// a little dust do not count. When in doubt it says no, since a blank page is never read.
bool is_blank(const Image& image);

/// The part of a page that is left when its blank margins are cut to a narrow edge. At least three
/// quarters of each side stay: granite-docling fell into a loop on two lines cut out of their page.
Box without_margins(const Image& page);

}  // namespace hushpage
