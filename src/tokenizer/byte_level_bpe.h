#pragma once

#include <array>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/added_tokens.h"

namespace hushpage {

/// What to do with a file that wants a space before every text.
enum class PrefixSpace { refused, added_by_caller };

/// GPT-2's tokenizer, from the content of a tokenizer.json.
class ByteLevelBpe {
 public:
  explicit ByteLevelBpe(std::string_view tokenizer_json,
                        PrefixSpace prefix_space = PrefixSpace::refused);

  /// For a user's or a document's text: what spells a control token stays text.
  std::vector<TokenId> encode_text(std::string_view text) const;
  /// For our own templates: control tokens are recognised.
  std::vector<TokenId> encode_template(std::string_view text) const;
  /// Throws if the vocabulary has no such control token.
  TokenId control_token(std::string_view spelling) const { return controls_.id_of(spelling); }

  /// The bytes of one token, which may be part of a character; empty for an unknown id.
  std::string_view piece(TokenId token) const;
  /// Valid UTF-8, control tokens included.
  std::string decode(std::span<const TokenId> tokens) const;

 private:
  struct Merge {
    std::uint64_t pair;
    std::int32_t rank;
    TokenId result;
  };
  struct Extent {
    std::uint32_t offset = 0, size = 0;
  };
  friend class TokenizerFile;

  void set_piece(std::size_t token, std::string_view bytes);
  void append_word(std::string_view word, std::vector<TokenId>& tokens) const;

  bool splits_digits_ = false;
  std::string pieces_;
  std::vector<Extent> extents_;
  std::array<TokenId, 256> byte_tokens_{};
  std::vector<Merge> merges_;  // Sorted by pair.
  AddedTokens controls_;
};

}  // namespace hushpage
