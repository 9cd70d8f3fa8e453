#include "models/granite_docling/page_drafter.h"

#include <algorithm>
#include <charconv>

#include "generate/lookup_drafter.h"
#include "models/granite_docling/box_drafter.h"

namespace hushpage::granite_docling {
namespace {

Numerals numerals_of(const ByteLevelBpe& tokenizer) {
  return {[&tokenizer](TokenId token) -> std::optional<int> {
            const std::string_view piece = tokenizer.piece(token);
            int value = 0;
            const auto [end, error] = std::from_chars(piece.begin(), piece.end(), value);
            return error == std::errc() && end == piece.end() && piece.size() <= 3
                       ? std::optional(value)
                       : std::nullopt;
          },
          [&tokenizer](int value) -> std::optional<TokenId> {
            const std::vector<TokenId> tokens = tokenizer.encode_text(std::to_string(value));
            return tokens.size() == 1 ? std::optional(tokens[0]) : std::nullopt;
          }};
}

std::vector<ExpectedToken> tokens_of(const ByteLevelBpe& tokenizer, std::string_view doctags) {
  std::vector<ExpectedToken> tokens;
  std::string text;
  int edges = 0;
  for (const TokenId id : tokenizer.encode_template(doctags)) {
    tokens.push_back({id, text.ends_with("<loc_") ? edges++ % 4 : -1});
    text += tokenizer.piece(id);
  }
  return tokens;
}

}  // namespace

Drafter page_drafter(const ByteLevelBpe& tokenizer, std::string_view expected,
                     std::size_t vocabulary) {
  return [lookup = LookupDrafter(tokens_of(tokenizer, expected), numerals_of(tokenizer)),
          grammar = BoxDrafter(tokenizer), vocabulary](std::span<const TokenId> written) mutable {
    std::vector<TokenId> guesses = lookup(written);
    if (std::vector<TokenId> certain = grammar(written);
        !certain.empty() && (guesses.size() < certain.size() || guesses[0] != certain[0]))
      guesses = std::move(certain);
    guesses.erase(
        std::ranges::find_if(
            guesses, [&](TokenId id) { return static_cast<std::size_t>(id) >= vocabulary; }),
        guesses.end());
    return guesses;
  };
}

}  // namespace hushpage::granite_docling
