#pragma once

#include <string>
#include <vector>

#include "sources/compound/format.h"

namespace hushpage::sources {

/// It only reads: Markdown by its marks, CSV as a table, JSON and XML as code, and other text as
/// its paragraphs.
extern const CompoundFormat kTextDocumentFormat;

/// A whole text file as UTF-8, within the limit for what is parsed whole.
std::string read_whole_text(const Input& input, const std::string& encoding);

}  // namespace hushpage::sources
