#pragma once

#include <map>
#include <string>
#include <string_view>

#include "document/document.h"

namespace hushpage {

/// The key, in a page's entry, that we add when the page is incomplete. docling-core ignores it.
inline constexpr const char* kPageStatusKey = "hushpage_status";

/// In the oldest version of the schema that holds all of it, so that older readers accept it.
std::string write_docling_json(const Document& document);

/// Each block's name there, such as "#/texts/3".
std::map<const Block*, std::string> docling_references(const Document& document);

/// Whether a file begins as a JSON object does.
bool is_json_object(std::string_view content);

/// Reads schema version 1.x. Page images and cell boxes are not kept.
Document parse_docling_json(std::string_view json);

}  // namespace hushpage
