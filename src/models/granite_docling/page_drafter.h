#pragma once

#include "generate/greedy.h"
#include "tokenizer/byte_level_bpe.h"

namespace hushpage::granite_docling {

/// Drafts from the DocTags that a page is expected to give, which may be empty or wrong, and
/// otherwise from their grammar. It guesses only ids below `vocabulary`.
Drafter page_drafter(const ByteLevelBpe& tokenizer, std::string_view expected,
                     std::size_t vocabulary);

}  // namespace hushpage::granite_docling
