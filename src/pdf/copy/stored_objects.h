#pragma once

// A PDF's pages and objects as it stores them. The process that writes the copy never parses them.

#include "pdf/copy/content_filter.h"

class QPDF;

namespace hushpage::pdf {

/// `texts` and `drops_hidden_text` are as for `filter_content`.
StoredPage stored_page(QPDF& file, int index, const std::vector<ShownText>& texts,
                       bool drops_hidden_text);
StoredObject stored_object(QPDF& file, std::int64_t id, bool drops_invisible_text);

}  // namespace hushpage::pdf
