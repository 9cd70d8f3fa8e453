#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace hushpage::office {

/// A paragraph's text with its styles, as it is collected from its runs.
class Line {
 public:
  void add(std::string_view text, const Style& style = {});
  void add_formula(std::string_view latex);

  /// Without styles. A formula stands between dollars.
  std::string plain() const;
  /// With the spaces at its start, as code needs them.
  std::string verbatim() const;
  /// A line of formulas alone gives a block for each.
  std::vector<Block> as(BlockKind kind) const;

 private:
  std::vector<Block> parts_;
};

/// Adds an item to the list that `blocks` end with, `level` lists deep, or starts one.
void add_list_item(Block item, std::size_t level, std::vector<Block>& blocks);

/// The text of some blocks, for a cell, which can hold no more.
std::string plain_text_in(const std::vector<Block>& blocks);

}  // namespace hushpage::office
