#pragma once

#include <cstdint>

#include <vector>

#include "base/hash_table.h"
#include "pii/tokens.h"

namespace hushpage::pii {

/// Values that are found wherever their letters and digits stand, in any case and punctuation.
class PhraseSet {
 public:
  void add(const Tokens& tokens, Stretch phrase, TypeId type);
  /// One that a user gave. It is found however long it is.
  void add_term(const std::string& term, TypeId type);
  /// The longest at each place.
  void find(const Tokens& tokens, Basis basis, std::vector<Claim>& claims) const;

 private:
  Claim longest_at(const Tokens& tokens, std::size_t first, Basis basis) const;

  // Most places are turned down by their first few bytes, and most others by their length.
  static constexpr std::size_t kOpeningBytes = 4;
  static constexpr std::size_t kOpenings = 1U << 12;
  static std::uint32_t length_bit(std::size_t size) {
    return 1U << std::min<std::size_t>(size, 31);
  }

  static constexpr std::size_t kStarts = 1U << 15;
  static std::size_t start_of(std::string_view word) {
    return (word[0] & 31) << 10 | (word.size() > 1 ? word[1] & 31 : 0) << 5 |
           (word.size() > 2 ? word[2] & 31 : 0);
  }

  std::vector<bool> starts_;  // By start_of each phrase's first one, two and three bytes.
  HashTable<TypeId> types_;   // By Spelling.
  std::vector<std::uint32_t> lengths_by_opening_;
  std::size_t longest_ = 0;
  std::size_t most_tokens_ = 64;
};

}  // namespace hushpage::pii
