#pragma once

#include "readers/mend_text.h"

namespace hushpage::reconciling {

/// Where a table's cells lie on the page.
struct TableFit {
  std::vector<WordIds> words;  ///< Of each cell.
  WordIds outside;             ///< The words that no cell has room for.
  /// Cells whose words lie in another row or column, and words outside.
  std::size_t faults = 0;
};

TableFit fit_table(const Table& table, const Evidence& page, const WordIds& words);

}  // namespace hushpage::reconciling
