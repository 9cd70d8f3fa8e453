#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/gliner2/schema.h"
#include "tokenizer/unigram.h"

namespace hushpage::gliner2 {

/// The tokens of a schema, which precede every window of a text.
struct Prompt {
  Prompt(const Schema& schema, const Unigram& tokenizer);

  /// The index of the first of `choice_words` that spells a choice, in any case.
  std::size_t find_choice(const std::string& choice) const;

  std::vector<TokenId> tokens;
  /// The positions of each group's [P] and then of its fields' markers, group after group.
  std::vector<std::int32_t> markers;
  /// Records' choices stand before the text as words, each with the position of its first token.
  std::vector<std::string> choice_words;
  std::vector<std::int32_t> choice_positions;
};

}  // namespace hushpage::gliner2
