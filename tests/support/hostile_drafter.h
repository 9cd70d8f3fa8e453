#pragma once

#include <random>

#include "generate/greedy.h"

namespace hushpage {

/// Guesses up to 40 tokens of `truth`, with wrong ones and end tokens among them.
inline Drafter hostile_drafter(std::vector<TokenId> truth, TokenId end_token, unsigned seed) {
  return [truth = std::move(truth), end_token,
          random = std::mt19937(seed)](std::span<const TokenId> written) mutable {
    std::vector<TokenId> guesses(random() % 3 == 0 ? random() % 41 : random() % 6);
    for (std::size_t i = 0; i < guesses.size(); ++i) {
      const auto die = random() % 12;
      guesses[i] =
          die == 0 ? end_token : truth[(die == 1 ? random() : written.size() + i) % truth.size()];
    }
    return guesses;
  };
}

}  // namespace hushpage
