#pragma once

#include <string>

#include "document/document.h"

namespace hushpage {

/// A JSON array with an object for each page: how it was read, and what checking it found.
std::string write_check_report(const Document& document);

}  // namespace hushpage
