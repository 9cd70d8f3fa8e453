#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "pii/tokens.h"

namespace hushpage::pii {

/// Values that are found wherever their letters and digits stand, in any case and punctuation.
class PhraseSet {
 public:
  void add(const Tokens& tokens, Stretch phrase, TypeId type);
  /// The longest at each place.
  void find(const Tokens& tokens, Source source, std::vector<Hit>& hits) const;

 private:
  // Most places are turned down by their first few bytes.
  static constexpr std::size_t kOpeningBytes = 4;
  static constexpr std::size_t kOpenings = 1U << 20;

  std::unordered_map<std::uint64_t, TypeId> types_;  // By Spelling.
  std::vector<bool> openings_;
  std::size_t longest_ = 0;
};

}  // namespace hushpage::pii
