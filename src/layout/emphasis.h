#pragma once

#include "layout/fragments.h"

namespace hushpage::layout {

/// Gives the blocks their words' links, emphasis and strikes. Text of mixed styles becomes an
/// inline run. The blocks lose their spans, which no longer fit.
void apply_emphasis(const Evidence& page, std::vector<Block>& blocks);

}  // namespace hushpage::layout
