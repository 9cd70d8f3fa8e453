#pragma once

// Pieces of lines and their neighbours, by place alone: whatever blocks the layout puts them in.

#include "layout/box_index.h"
#include "sources/pages/tidy_page.h"

namespace hushpage::pages {

/// Its words are in reading order.
struct Line : layout::Fragment {
  std::string text;
  bool is_bold = false;
  std::size_t row = 0;       ///< The same for lines that stand side by side.
  std::size_t row_size = 0;  ///< How many do.
};

enum class Side { left, right };

class PageLines {
 public:
  explicit PageLines(const TidyPage& page);

  /// The level ones, row by row from the top, and from the left within a row.
  const std::vector<Line>& all() const { return lines_; }
  std::vector<const Line*> touching(const Box& area) const;
  bool is_right_to_left() const { return is_right_to_left_; }

  // The nearest neighbour, or null.
  const Line* beside(const Line& line, Side side) const;
  const Line* below(const Line& line, double ems) const { return across_rows(line, ems, true); }
  const Line* above(const Line& line, double ems) const { return across_rows(line, ems, false); }
  /// For the first line in a ruled box: the next one there, however it is indented.
  const Line* below_in_box(const Line& line) const;

  bool has_rule_across(const Line& a, const Line& b) const;  ///< Of lines side by side.
  std::vector<Box> rules_touching(const Box& area) const;
  bool has_rule_between(const Line& upper, const Line& lower) const;

 private:
  const Line* across_rows(const Line& line, double ems, bool is_below) const;

  const TidyPage& page_;
  bool is_right_to_left_ = false;
  std::vector<Line> lines_;
  layout::BoxIndex index_{{}};
  layout::BoxIndex rule_index_;
};

}  // namespace hushpage::pages
