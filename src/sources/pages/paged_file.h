#pragma once

// A PDF or an image, as a Source. Its pages are read once, and wait in a scratch file.

#include "sources/registry.h"

namespace hushpage::pages {

extern const sources::Adapter kAdapter;

}  // namespace hushpage::pages
