#pragma once

#include <optional>

#include "image/image.h"

namespace hushpage::evidence {

/// With the print on each banner of one colour made plain print on the page's paper, whatever its
/// own colour. None if there is no such banner.
std::optional<Image> with_plain_banners(const Image& image);

}  // namespace hushpage::evidence
