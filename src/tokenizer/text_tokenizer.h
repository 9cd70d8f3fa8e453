#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "tokenizer/token.h"
#include "tokenizer/unigram.h"

namespace hushpage {

/// A text encoder's tokenizer, whichever kind it is.
struct TextTokenizer {
  std::function<std::vector<PlacedToken>(std::string_view)> tokenize;
  TokenId first = kNoToken, last = kNoToken;  ///< They frame every input.
  /// Optional; amends the first token of each window.
  std::function<void(std::string_view text, PlacedToken&)> open_window;
};

// Each reads a checkpoint's folder as transformers' class of that name does.
TextTokenizer load_bert_tokenizer(const std::filesystem::path& folder);
TextTokenizer load_roberta_tokenizer(const std::filesystem::path& folder);
TextTokenizer load_xlm_roberta_tokenizer(const std::filesystem::path& folder);
TextTokenizer load_deberta_tokenizer(const std::filesystem::path& folder);
/// Whether its tokenizer.json holds a Unigram model.
bool has_unigram(const std::filesystem::path& folder);
Unigram load_unigram(const std::filesystem::path& folder);

}  // namespace hushpage
