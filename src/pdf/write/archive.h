#pragma once

#include "pdf/write/object_file.h"

namespace hushpage::pdf {

/// Adds what PDF/A-2u asks of a whole file: its colour profile and its claim. Gives the catalog's
/// entries. `title` may be empty.
std::string add_archive_parts(ObjectFile& file, const std::string& title);

}  // namespace hushpage::pdf
