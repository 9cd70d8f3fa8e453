#pragma once

#include "layout/fragments.h"
#include "pii/labels.h"

namespace hushpage::redaction {

/// A label that announces personal data, and the words that stand where its value would.
struct FormField {
  std::string label;
  pii::Heading heading;
  layout::WordIds value;  ///< In reading order.
  bool follows_colon = false;  ///< In the label's own run of words.
};

/// By place and type style alone, however the page's blocks were told apart.
std::vector<FormField> find_form_fields(const evidence::Evidence& page);

}  // namespace hushpage::redaction
