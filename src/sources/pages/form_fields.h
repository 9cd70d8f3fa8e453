#pragma once

#include "layout/fragments.h"
#include "pii/recognizers/labels.h"

namespace hushpage::pages {

/// A label that announces personal data, and the words that stand where its value would.
struct FormField {
  std::string label;
  pii::Heading heading;
  layout::WordIds value;  ///< In reading order.
  bool is_plain = false;  ///< It reads as "label: value" in the text anyway.
};

struct Form {
  std::vector<FormField> fields;
  /// Labels in small type above their values, whatever they announce.
  std::vector<layout::WordIds> captions;
  /// Short lines close below one another, of which one could be a street.
  std::vector<std::vector<layout::WordIds>> stacks;
};

/// By place and type style alone, however the page's blocks were told apart.
Form find_form(const evidence::Evidence& page);

}  // namespace hushpage::pages
