#include "pii/phrase_set.h"

#include <algorithm>

#include "pii/spelling.h"

namespace hushpage::pii {

void PhraseSet::add(const Tokens& tokens, Stretch phrase, TypeId type) {
  openings_.resize(kOpenings);
  Spelling spelling;
  for (std::size_t i = phrase.first; i < phrase.end; ++i) {
    if (!tokens[i].is_alphanumeric()) continue;
    for (const char byte : tokens.lower(i)) {
      spelling.add(byte);
      if (spelling.size == kOpeningBytes) openings_[spelling.hash % kOpenings] = true;
    }
  }
  types_.emplace(spelling.hash, type);
  longest_ = std::max(longest_, spelling.size);
}

void PhraseSet::find(const Tokens& tokens, Source source, std::vector<Hit>& hits) const {
  // A shorter number with marks in it is more likely an amount than the same value.
  constexpr std::size_t kShortestParted = 7;
  constexpr std::size_t kMostTokens = 64;
  for (std::size_t first = 0; first < tokens.size() && !types_.empty(); ++first) {
    if (!tokens[first].is_alphanumeric() || tokens.continues_chunk(first)) continue;
    Spelling spelling;
    bool is_open = true;
    bool has_word = false;
    Hit longest;
    for (std::size_t i = first; is_open && i < first + kMostTokens && spelling.size < longest_ &&
                                tokens[i].kind <= Kind::mark;
         ++i) {
      if (tokens[i].kind == Kind::mark) continue;
      for (const char byte : tokens.lower(i)) {
        spelling.add(byte);
        if (spelling.size == kOpeningBytes) is_open = openings_[spelling.hash % kOpenings];
      }
      has_word = has_word || tokens[i].is_word();
      if (!is_open || tokens.continues_chunk(i + 1)) continue;
      if (i > first && !has_word && spelling.size < kShortestParted && source != Source::user)
        continue;
      if (const auto found = types_.find(spelling.hash); found != types_.end()) {
        longest = tokens.hit({first, i + 1}, found->second, source);
      }
    }
    if (longest.type != TypeId::none) hits.push_back(longest);
  }
}

}  // namespace hushpage::pii
