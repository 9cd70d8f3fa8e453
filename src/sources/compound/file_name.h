#pragma once

// The names of files within others.

#include <string>

#include "sources/compound/texts.h"

namespace hushpage::sources {

/// Has a name searched, but for an extension that is a known format's.
void add_file_name(std::string& name, Texts& texts);

/// One that every system can save, and that ends in its result's `extension`.
std::string plain_file_name(std::string name, const std::string& extension);

}  // namespace hushpage::sources
