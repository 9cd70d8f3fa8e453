#pragma once

#include "layout/type_style.h"

namespace hushpage::layout {

/// A paragraph that may be a heading.
struct Candidate {
  std::string_view text;
  TypeStyle style;
  std::size_t lines = 0, words = 0;
  bool is_scanned = false;
  bool is_set_off = false;  ///< There is space above it, or nothing.
  bool leads_text = false;  ///< A longer paragraph follows.
  bool runs_on = false;     ///< Its sentence goes on in the next paragraph.
};

bool is_heading(const Candidate& candidate, const TypeStyle& body);

}  // namespace hushpage::layout
