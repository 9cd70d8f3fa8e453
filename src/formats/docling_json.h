#pragma once

#include <string>
#include <string_view>

#include "document/document.h"

namespace hushpage {

/// The key, in a page's entry, that we add when the page is incomplete. docling-core ignores it.
inline constexpr const char* kPageStatusKey = "hushpage_status";

std::string write_docling_json(const Document& document);

/// Whether a file begins as a JSON object does.
bool is_json_object(std::string_view content);

/// Reads schema version 1.x. Page images and cell boxes are not kept.
Document parse_docling_json(std::string_view json);

}  // namespace hushpage
