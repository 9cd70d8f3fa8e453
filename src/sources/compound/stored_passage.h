#pragma once

// Passages that wait between their readings, since a file may have more than fit in memory.

#include "base/scratch_file.h"
#include "document/passage.h"

namespace hushpage::sources {

/// Returns its place in `file`.
Range store_passage(const Passage& passage, ScratchFile& file);

Passage load_passage(const ScratchFile& file, Range place);

}  // namespace hushpage::sources
