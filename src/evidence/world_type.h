#pragma once

#include <string>

#include "image/image.h"

namespace hushpage::evidence {

/// One line of text in any script, black on white, about `height` pixels high. It needs Pango, and
/// a font of the system that has its letters; otherwise it is a usage error.
GreyImage set_world_type(const std::string& text, double height);

}  // namespace hushpage::evidence
