#include "pii/phrase_set.h"

#include <algorithm>

#include "pii/spelling.h"

namespace hushpage::pii {

void PhraseSet::add(const Tokens& tokens, Stretch phrase, TypeId type) {
  Spelling spelling;
  std::size_t opening = 0;
  std::string start;
  starts_.resize(kStarts);
  for (std::size_t i = phrase.first; i < phrase.end; ++i) {
    if (!tokens[i].is_alphanumeric()) continue;
    for (const char byte : tokens.lower(i)) {
      spelling.add(byte);
      if (spelling.size < kOpeningBytes) starts_[start_of(start += byte)] = true;
      if (spelling.size == kOpeningBytes) opening = spelling.hash % kOpenings;
    }
  }
  // Any other type says more of a value than this one.
  if (type != TypeId::id_number || types_.find(spelling.hash) == nullptr)
    types_[spelling.hash] = type;
  lengths_by_opening_.resize(kOpenings);
  lengths_by_opening_[opening] |= length_bit(spelling.size);
  longest_ = std::max(longest_, spelling.size);
}

void PhraseSet::add_term(const std::string& term, TypeId type) {
  const Tokens tokens(term);
  add(tokens, {0, tokens.size()}, type);
  // The text may have a mark after each word.
  most_tokens_ = std::max(most_tokens_, 2 * tokens.size());
}

Claim PhraseSet::longest_at(const Tokens& tokens, std::size_t first, Basis basis) const {
  // A shorter number with marks in it is more likely an amount than the same value.
  constexpr std::size_t kShortestParted = 7;
  Spelling spelling;
  std::uint32_t lengths = ~0U;
  bool has_word = false;
  Claim longest;
  for (std::size_t i = first;
       lengths >= length_bit(spelling.size + 1) && i < first + most_tokens_ &&
       spelling.size < longest_ && i < tokens.size();
       ++i) {
    // The user's phrase may be several fields, as a URL with its parameters is.
    if (tokens[i].kind == Kind::mark || (tokens[i].is_boundary() && basis >= Basis::user)) continue;
    if (tokens[i].kind > Kind::mark) break;
    for (const char byte : tokens.lower(i)) {
      spelling.add(byte);
      if (spelling.size == kOpeningBytes) lengths = lengths_by_opening_[spelling.hash % kOpenings];
    }
    has_word = has_word || tokens[i].is_word();
    if ((lengths & length_bit(spelling.size)) == 0 || tokens.continues_chunk(i + 1)) continue;
    if (i > first && !has_word && spelling.size < kShortestParted && basis != Basis::user) continue;
    if (const TypeId* type = types_.find(spelling.hash))
      longest = tokens.claim({first, i + 1}, *type, basis);
  }
  return longest;
}

void PhraseSet::find(const Tokens& tokens, Basis basis, std::vector<Claim>& claims) const {
  for (std::size_t i = 0; i < tokens.size() && !types_.empty(); ++i) {
    if (!tokens[i].is_alphanumeric() || !starts_[start_of(tokens.lower(i))] ||
        tokens.continues_chunk(i))
      continue;
    if (const Claim claim = longest_at(tokens, i, basis); claim.type != TypeId::none)
      claims.push_back(claim);
  }
}

}  // namespace hushpage::pii
