#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/granite_docling/tiling.h"
#include "tokenizer/byte_level_bpe.h"

namespace hushpage::granite_docling {

inline constexpr std::string_view kImageToken = "<image>";

/// The instruction that a user's prompt stands for: "page", "table", "formula", "code", "chart",
/// "region:LEFT,TOP,RIGHT,BOTTOM", or a sentence, which stands for itself.
std::string instruction_for(std::string_view prompt);

/// What surrounds the user's turn.
struct ChatTemplate {
  std::string_view opening, closing;
};

/// granite-docling's or SmolDocling's, known by the tokenizer's control tokens. Refuses any other.
ChatTemplate chat_template_of(const ByteLevelBpe& tokenizer);

std::vector<TokenId> build_prompt(const ByteLevelBpe& tokenizer, TileGrid grid,
                                  std::size_t tokens_per_tile, std::string_view instruction);

}  // namespace hushpage::granite_docling
