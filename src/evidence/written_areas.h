#pragma once

#include "image/page_source.h"

namespace hushpage::evidence {

/// The images and curves of a born-digital page that look like writing, such as a pasted table or
/// letters drawn as outlines; not photographs or charts. `pixels` lack the text layer. Lengths are
/// in points.
std::vector<Box> written_areas(const PageImage& page, const Image& pixels, double em);

}  // namespace hushpage::evidence
