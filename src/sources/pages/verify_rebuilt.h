#pragma once

// Checks on the pixels of a saved page that is text and drawings.

#include "sources/pages/bars.h"

namespace hushpage::pages {

/// Whether the page looks as its source does, outside the bars.
bool matches_source(PageImage saved, PageImage source, std::span<const Bar> bars);

/// `bare` is drawn without its bars. A ground or a rule may pass under one, but nothing may lie
/// there that does not reach out from under it.
bool is_nothing_under(std::span<const Bar> bars, const PageImage& bare);

}  // namespace hushpage::pages
