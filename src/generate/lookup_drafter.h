#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "generate/greedy.h"

namespace hushpage {

/// A token that the model is expected to write.
struct ExpectedToken {
  TokenId id = 0;
  /// For a number that is only an estimate, such as an edge of a box: which of four it is.
  int edge = -1;
};

/// How a tokenizer spells whole numbers. Each gives nothing where one token does not.
struct Numerals {
  std::function<std::optional<int>(TokenId)> value_of;
  std::function<std::optional<TokenId>(int)> token_of;
};

/// Follows what is written through an expected text and through its own past, by an alignment that
/// survives changed, added and reordered parts, and guesses that it goes on as there. It guesses as
/// far as such guesses have held so far.
class LookupDrafter {
 public:
  explicit LookupDrafter(std::vector<ExpectedToken> expected, Numerals numerals = {});
  /// Each call's tokens must extend those of the last.
  std::vector<TokenId> operator()(std::span<const TokenId> written);

 private:
  struct Tally {
    double held, tried;
  };
  static constexpr std::size_t kLongestRun = 8;

  void learn(TokenId token);
  void align(TokenId token);
  TokenId guess_at(std::size_t place) const;
  std::size_t tally_at(std::size_t place, std::size_t run) const;

  Numerals numerals_;
  std::vector<ExpectedToken> source_;  // The expected text, and then what is written.
  std::vector<int> estimates_;         // Each estimate's value.
  std::vector<float> scores_;          // Of the alignments that end at each place.
  std::unordered_map<TokenId, int> counts_;
  std::size_t seen_ = 0;
  std::size_t next_ = 0;  // Follows the best alignment.
  std::size_t run_ = 0;   // Guesses that held in a row.

  std::vector<Tally> tallies_;  // By the run before a guess, and then by edge.
  std::map<std::pair<int, int>, TokenId> corrections_;  // By edge and estimate.
  std::array<std::map<int, int>, 4> offsets_;           // How often each edge was off by how much.
};

}  // namespace hushpage
