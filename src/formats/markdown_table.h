#pragma once

#include <string>

#include "document/table.h"

namespace hushpage::markdown {

/// Laid out as docling-core does: stacked header rows become one, a spanning cell is repeated,
/// and columns of numbers are aligned to the right.
std::string write_table(const Table& table);

}  // namespace hushpage::markdown
