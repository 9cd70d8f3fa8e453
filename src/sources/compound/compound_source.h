#pragma once

#include <memory>

#include "sources/compound/format.h"

namespace hushpage::sources {

/// For the adapter of any CompoundFormat.
std::unique_ptr<Source> open_compound(const File& file, Context& context);

}  // namespace hushpage::sources
