#pragma once

#include <span>
#include <vector>

#include "tokenizer/byte_level_bpe.h"

namespace hushpage::granite_docling {

/// Guesses the fixed parts of DocTags: 12 of a box's 17 tokens, and the line feed after an element.
/// That is about a seventh of a dense page.
class BoxDrafter {
 public:
  explicit BoxDrafter(const ByteLevelBpe& tokenizer);
  std::vector<TokenId> operator()(std::span<const TokenId> written) const;

 private:
  const ByteLevelBpe& tokenizer_;
  std::vector<TokenId> first_edge_, next_edge_, line_feed_;
};

}  // namespace hushpage::granite_docling
