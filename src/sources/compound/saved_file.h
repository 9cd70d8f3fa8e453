#pragma once

#include <memory>

#include "sources/registry.h"

namespace hushpage::sources {

/// All the text of a compound result, with that of its nested files, decoded. It is read when its
/// parts are asked for. A nested PDF or picture, which its own writer verifies, gives its hash.
/// With `reads_tags`, a PDF gives the texts of its tags too.
std::unique_ptr<Parts> open_saved(const File& file, bool reads_tags = false);

}  // namespace hushpage::sources
