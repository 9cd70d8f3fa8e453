#pragma once

#include <string>
#include <string_view>

#include "document/document.h"

namespace hushpage {

/// Fills a page, whose number and size are set, from a reader's DocTags. Malformed and unfinished
/// elements are repaired, and no text is dropped.
void parse_doctags_page(std::string_view doctags, Page& page);

/// A whole file, with <page_break> between its pages. They are 500 units wide and high.
Document parse_doctags(std::string_view doctags);

/// Whether a file begins as DocTags do.
bool is_doctags(std::string_view content);

/// A page that has raw DocTags gives those, untouched.
std::string write_doctags(const Document& document);

}  // namespace hushpage
