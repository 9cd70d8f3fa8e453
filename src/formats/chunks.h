#pragma once

#include <string>

#include "document/document.h"

namespace hushpage {

/// JSON Lines for retrieval: the document's Markdown in parts within its `chunk_limit`, each with
/// its headings, pages and boxes. docs/retrieval.md gives the format.
std::string write_chunks(const Document& document);

}  // namespace hushpage
