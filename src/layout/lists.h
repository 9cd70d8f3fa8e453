#pragma once

#include "layout/fragments.h"

namespace hushpage::layout {

/// Gathers list items into lists, which nest by the indents of their markers.
class ListBuilder {
 public:
  explicit ListBuilder(std::vector<Block>& blocks) : blocks_(blocks) {}

  /// `indent` is in ems. Any other block ends the list.
  void add(Block block, double indent);

 private:
  std::vector<Block>& blocks_;
  std::vector<double> indents_;  // Of the open lists, from the outermost.
};

/// A line such as "☐ Yes ☒ No" gives a block for each box. Any other block stays as it is.
std::vector<Block> with_check_boxes(const Evidence& page, Block block);

}  // namespace hushpage::layout
