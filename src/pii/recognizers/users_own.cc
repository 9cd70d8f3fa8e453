#include "pii/policy.h"
#include "pii/recognizers/recognizers.h"

namespace hushpage::pii {

void find_users_own(const Search& search, Claims& claims) {
  const Policy& policy = search.policy;
  std::vector<Claim> found;
  policy.always().find(search.tokens, Basis::user, found);
  policy.terms().find(search.tokens, Basis::term, found);
  for (const UserPattern& pattern : policy.patterns()) {
    if (!policy.keeps(pattern.type()))
      pattern.find(search.passage.text, search.tokens.text(), found);
  }
  for (const Claim& claim : found) claims.add(claim);
}

void find_spared(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  std::vector<Claim> spared;
  search.policy.never().find(tokens, Basis::user, spared);
  for (const Claim& term : spared) {
    // A finding may take in marks beside the term, as a phone number does its "+".
    Stretch words = tokens.covering(term.place);
    for (int i = 0; i < 2 && tokens[words.first - 1].kind == Kind::mark; ++i) --words.first;
    for (int i = 0; i < 2 && tokens[words.end].kind == Kind::mark; ++i) ++words.end;
    claims.add_objection(tokens.claim(words, TypeId::none, Basis::user));
  }
}

}  // namespace hushpage::pii
