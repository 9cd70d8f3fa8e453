#pragma once

// Where the reason for each bar is written, so that it can be read.

#include "sources/pages/bars.h"

namespace hushpage::pages {

/// Puts each removal's reason on its longest bar. One that would be too small there becomes a note
/// on blank paper: beside the bar, or else once for the page, with a number that its bars show.
/// `burnt` has the bars already, so the notes' places tell nothing of what is under them.
void add_reasons(std::span<const Removal> removals, const PageImage& burnt, Cover& cover);

}  // namespace hushpage::pages
