#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/added_tokens.h"
#include "tokenizer/vocabulary.h"

namespace hushpage {

/// Surya's tokenizer, from the content of a tokenizer.json: a token for each character, for a run
/// of line feeds, or for an added piece such as a number or a tag.
class WordLevel {
 public:
  explicit WordLevel(std::string_view tokenizer_json);

  /// Added tokens are recognised, control tokens among them.
  std::vector<TokenId> encode_template(std::string_view text) const;
  TokenId control_token(std::string_view spelling) const { return added_.id_of(spelling); }
  /// Empty for a special token or an unknown id.
  std::string_view piece(TokenId token) const;
  std::string decode(std::span<const TokenId> tokens) const;

 private:
  void read(std::string_view json);
  void set_piece(std::uint64_t token, std::string_view spelling);

  Vocabulary vocabulary_;
  AddedTokens added_;
  std::vector<std::string> pieces_;
  TokenId unknown_ = kNoToken;
};

}  // namespace hushpage
