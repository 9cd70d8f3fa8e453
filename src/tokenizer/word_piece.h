#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tokenizer/aligned_text.h"
#include "tokenizer/vocabulary.h"

namespace hushpage {

/// BERT's tokenizer.
class WordPiece {
 public:
  struct Options {
    bool lower_cases = true;
    bool strips_accents = true;
    bool isolates_chinese = true;
  };

  /// From the content of a vocab.txt.
  static WordPiece of_lines(std::string_view lines, Options options);
  static WordPiece of_json(std::string_view tokenizer_json, Options options);

  /// What spells a control token stays text.
  std::vector<PlacedToken> tokenize(std::string_view text) const;
  /// Throws if there is no such token.
  TokenId id_of(std::string_view spelling) const;

 private:
  WordPiece(Vocabulary vocabulary, Options options);
  AlignedText normalize(std::string_view text) const;
  void append_word(std::string_view original, const AlignedText& text, Range word,
                   std::vector<PlacedToken>& tokens) const;

  Vocabulary vocabulary_;
  Options options_;
  TokenId unknown_;
};

}  // namespace hushpage
