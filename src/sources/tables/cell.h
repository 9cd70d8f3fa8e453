#pragma once

// What the text of one cell says about its part in a table.

#include <optional>
#include <string_view>

#include "pii/recognizers/labels.h"

namespace hushpage::sources {

/// A longer text names nothing.
inline constexpr std::size_t kLongestLabel = 100;

class Cell {
 public:
  Cell(std::string_view passage, Range place);

  Range place() const { return place_; }
  /// Without white space at either end.
  std::string_view text() const { return text_; }
  /// It has no letter or digit, as in the rule "|---|".
  bool is_blank() const { return digits_ == 0 && !has_letter_; }
  bool has_digit() const { return digits_ > 0; }
  /// A number, a code, an e-mail address or a placeholder. "Address 2" and a year are not, since
  /// they may head a column.
  bool is_data() const;
  /// What it announces, if it is a label that the rules know.
  pii::Heading heading() const;
  /// "Mary Street" and "Li Pan" read as labels only by their last word.
  bool may_be_name() const;
  /// A number or a code of five digits or more, and no date, time or amount.
  bool is_long_code() const;
  /// 1 if it looks like what `heading` announces, -1 if it does not, and 0 if looks do not tell.
  int fit(pii::Heading heading) const;

 private:
  bool looks_like_date() const;

  Range place_;
  std::string_view text_;
  std::size_t digits_ = 0;
  bool has_letter_ = false, has_at_sign_ = false, has_placeholder_ = false;
  mutable std::optional<pii::Heading> heading_;  // Read on demand, since that is slow.
};

/// Two words or more, of which the first and the last have a capital.
bool looks_like_full_name(std::string_view text);

}  // namespace hushpage::sources
