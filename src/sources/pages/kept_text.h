#pragma once

// What is left of a page's text.

#include "pdf/searchable_pdf.h"
#include "sources/pages/bars.h"

namespace hushpage::pages {

/// The page with a replacement for each run of words that one removal takes.
Page clean_page(const PageRecord& record, const Cover& cover, std::span<const Removal> removals);

/// The printed words that no removal takes, as a PDF's searchable layer wants them.
std::vector<pdf::InvisibleWord> kept_words(const PageRecord& record, const Cover& cover);

}  // namespace hushpage::pages
