#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/aligned_text.h"

namespace hushpage {

/// SentencePiece's "Precompiled" normalizer: a double-array trie of characters, and what replaces
/// them.
class CharacterMap {
 public:
  explicit CharacterMap(std::string_view bytes);
  AlignedText apply(const AlignedText& source) const;

 private:
  std::optional<std::string_view> replacement_of(std::string_view characters) const;

  std::vector<std::uint32_t> units_;
  std::string replacements_;  // Each ends in a zero byte.
};

}  // namespace hushpage
