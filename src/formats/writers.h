#pragma once

#include <string>

#include "document/document.h"

namespace hushpage {

/// docling-core's default export, which leaves out running headers and footers.
std::string write_markdown(const Document& document);

/// One block, without the comments that stand for pictures and formulas that have no text.
std::string markdown_of(const Block& block);
/// A text for each child of a list.
std::vector<std::string> markdown_items_of(const Block& list);

/// A page that stands alone, and can load nothing but its own pictures.
std::string write_html(const Document& document);

/// All of the text. A table's row is a line, with tabs between its cells.
std::string write_text(const Document& document);

}  // namespace hushpage
