#pragma once

#include "sources/compound/format.h"

namespace hushpage::sources {

/// A ZIP archive is read as a folder is, and written as an archive of the results.
extern const CompoundFormat kArchiveFormat;

}  // namespace hushpage::sources
