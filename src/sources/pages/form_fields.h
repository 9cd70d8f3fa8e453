#pragma once

#include <set>

#include "sources/pages/page_field.h"
#include "sources/pages/page_lines.h"

namespace hushpage::pages {

struct Form {
  /// Values with a label beside, above or below them, and the labels that are surely no values.
  std::vector<PageField> fields;
  /// Those that read as "label: value" anyway, and need not be stated.
  std::vector<PageField> plain_fields;
  /// The last words of the captions that stand under their values. What follows is not theirs.
  std::set<std::size_t> caption_ends;
};

/// By place and type style. `is_in_table` is by word: there, place alone proves nothing.
Form find_form(const TidyPage& page, const PageLines& lines, const std::vector<bool>& is_in_table);

}  // namespace hushpage::pages
