#pragma once

// What is left of a page's text.

#include "sources/pages/bars.h"

namespace hushpage::pages {

/// The page with a replacement for each run of words that one removal takes.
Page clean_page(const PageRecord& record, const Cover& cover, std::span<const Removal> removals);

}  // namespace hushpage::pages
