#pragma once

#include <cstdint>
#include <string>

#include "layout/fragments.h"

namespace hushpage::pages {

/// A Passage::Field, by its words.
struct PageField {
  layout::WordIds words;  ///< In reading order.
  std::string label;
  bool is_label = false;
  std::uint32_t column = 0;
  /// The next line may belong to it, so the field must not cut short a value in the running text.
  bool may_go_on = false;
};

}  // namespace hushpage::pages
