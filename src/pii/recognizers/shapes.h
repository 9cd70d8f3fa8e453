#pragma once

// Where a value of each shape ends. What it is a value of, the cue or the field's label says.

#include "pii/recognizers/labels.h"

namespace hushpage::pii {

/// What stands between a label and its value.
struct Link {
  std::size_t value = 0;  ///< The token after it.
  bool has_colon = false;
  bool has_copula = false;  ///< Such as "is".
  /// Other words lie between, so the value must be plain to see by its shape alone.
  bool is_far = false;
};

/// The end of a value of the label's type; 0 if there is none.
std::size_t value_end(const Tokens& tokens, Heading label, const Link& link);

/// The end of groups of digits and capitals that could identify somebody, such as "E-20417", but
/// of no date, amount or count; otherwise 0.
std::size_t plain_code_end(const Tokens& tokens, std::size_t first);

/// "12.50" or "1,250".
bool is_amount(const Tokens& tokens, Stretch number);

/// A label and its colon start here.
bool starts_field(const Tokens& tokens, std::size_t i);

}  // namespace hushpage::pii
