#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tokenizer/added_tokens.h"
#include "tokenizer/character_map.h"
#include "tokenizer/vocabulary.h"

namespace hushpage {

/// A SentencePiece tokenizer, from the content of a tokenizer.json.
class Unigram {
 public:
  /// DeBERTa keeps the space before a word as part of its first token. XLM-RoBERTa drops it.
  enum class Spaces { kept, dropped };

  Unigram(std::string_view tokenizer_json, bool lower_cases, Spaces spaces = Spaces::kept);

  /// For a user's text: what spells a control token stays text.
  std::vector<PlacedToken> tokenize(std::string_view text) const;
  /// For a schema: control tokens are recognised.
  std::vector<TokenId> encode_template(std::string_view text) const;
  const AddedTokens& controls() const { return controls_; }

 private:
  void read(std::string_view json);
  AlignedText normalize(std::string_view text) const;
  void append_word(const AlignedText& text, Range word, std::vector<PlacedToken>& tokens) const;

  bool lower_cases_;
  Spaces spaces_;
  Vocabulary vocabulary_;
  std::vector<double> scores_;
  TokenId unknown_ = kNoToken;
  double unknown_score_ = 0;
  std::optional<CharacterMap> character_map_;
  AddedTokens controls_;
};

}  // namespace hushpage
