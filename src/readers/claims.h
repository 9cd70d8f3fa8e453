#pragma once

#include "document/document.h"
#include "readers/mend_text.h"

namespace hushpage::reconciling {

/// A text or a table of the reader's, and the words of the page that it stands for.
struct Claim {
  Block* block = nullptr;
  Field* field = nullptr;  ///< If the text is one of the block's fields.
  std::optional<Box> box;
  WordIds words;

  std::string& text() const { return field != nullptr ? field->text : block->text; }
  std::vector<WordSpan>& spans() const { return field != nullptr ? field->words : block->words; }
};

struct Claims {
  std::vector<Claim> claims;
  WordIds unclaimed;
};

/// By place, and by wording where a box is missing or a little off.
Claims claim_words(std::vector<Block>& blocks, const Evidence& page);

}  // namespace hushpage::reconciling
