// A case's own number leads to its parties, and so goes. A case that is cited is public law.

#include "pii/recognizers/recognizers.h"
#include "pii/recognizers/shapes.h"

namespace hushpage::pii {
namespace {

bool is_versus(const Tokens& tokens, std::size_t i) {
  const std::string_view word = tokens.lower(i);
  return tokens[i].is_lower() && tokens[i].gap != Gap::none &&
         (word == "v" || word == "vs" || (word == "c" && tokens[i + 1].mark == '.'));
}

// Past the "(6th Cir. 2005)" of a citation, which ends in a year.
std::size_t with_court(const Tokens& tokens, std::size_t end) {
  constexpr std::size_t kMostTokens = 20;
  std::size_t i = tokens[end].mark == ',' && tokens[end + 1].is_number() ? end + 2 : end;
  if (tokens[i].mark != '(') return end;
  while (i < end + kMostTokens && tokens[i].mark != ')') ++i;
  return tokens[i].mark == ')' && tokens.is_year(i - 1) ? i + 1 : end;
}

// "Gideon v. Wainwright, 372 U.S. 335 (1963)": all of it, if a volume and a reporter follow.
Stretch cited_case(const Tokens& tokens, std::size_t versus) {
  constexpr std::size_t kMostTokens = 12;
  const auto is_of_party = [&](std::size_t i) {
    return tokens[i].is_capitalised() || tokens[i].is_one_of(".'&-");
  };
  Stretch parties{versus, versus + 1};
  while (parties.first + kMostTokens > versus && is_of_party(parties.first - 1) &&
         tokens[parties.first].gap <= Gap::line &&
         !(tokens[parties.first - 1].mark == '.' && tokens[parties.first - 2].size() > 4))
    --parties.first;
  while (parties.end < versus + kMostTokens &&
         (is_of_party(parties.end) || tokens[parties.end].is_word()))
    ++parties.end;
  if (tokens[parties.end].mark != ',' || !tokens[parties.end + 1].is_number() ||
      !tokens[parties.end + 2].is_capitalised())
    return {};
  for (std::size_t i = parties.end + 3; i < parties.end + kMostTokens; ++i) {
    if (tokens[i].is_number() && tokens[i].gap != Gap::none && !tokens.continues_chunk(i + 1))
      return {parties.first, with_court(tokens, i + 1)};
    if (!tokens[i].is_alphanumeric() && tokens[i].mark != '.') break;
  }
  return {};
}

// The number comes after "see", or after the parties and a comma, in one sentence. In a caption it
// has a line of its own.
bool is_cited(const Tokens& tokens, std::size_t label) {
  constexpr std::size_t kReach = 40;
  constexpr std::size_t kLongestAbbreviation = 6;
  const bool follows_comma = tokens[label - 1].mark == ',';
  const std::size_t opening = tokens[label - 1].mark == '(' ? label - 1 : label;
  if (tokens[opening].starts_line() && !follows_comma) return false;
  for (std::size_t i = label - 1; i + kReach > label && !tokens[i].is_boundary(); --i) {
    if (tokens.follows(i + 1, kCiting) || (follows_comma && is_versus(tokens, i))) return true;
    const bool ends_sentence =
        tokens[i].mark == '.' && tokens[i + 1].is_capitalised() &&
        (tokens[i - 1].size() > kLongestAbbreviation || tokens[i - 1].mark == ')');
    if (ends_sentence || tokens[i].gap == Gap::paragraph) break;
  }
  return false;
}

// Past ". 101/05, 102/05 and 7/06" or ": VIII ZR 185/14".
std::size_t numbers_end(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kMostTokens = 60;
  std::size_t end = first;
  while (end < first + kMostTokens &&
         (tokens[end].is_number() || tokens[end].is_one_of("./-:,") || tokens[end].is(kAnd) ||
          (tokens[end].is_word() &&
           (tokens[end].gap == Gap::none || tokens[end].letters == Letters::upper ||
            tokens[end].size() <= 2))))
    ++end;
  return end;
}

}  // namespace

void find_citations(const Search& search, Claims& claims) {
  const Tokens& tokens = search.tokens;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.mark == '(' && tokens.is_year(i + 1) && tokens[i + 3].is_ideograph &&
        tokens.follows(i, kCiting)) {
      constexpr std::size_t kMostTokens = 16;  // Of "（2019）最高法民申1234号".
      claims.add_objection(tokens.claim({i, std::min(i + kMostTokens, tokens.size())},
                                        TypeId::case_number, Basis::pattern));
    }
    if (!token.is_word()) continue;
    if (const Stretch citation =
            token.size() <= 2 && is_versus(tokens, i) ? cited_case(tokens, i) : Stretch();
        !citation.empty())
      claims.add_objection(tokens.claim(citation, TypeId::none, Basis::pattern));
    const bool is_labelled = token.label == TypeId::case_number;
    const bool is_bare =
        token.is(kIdAfter) && tokens[i - 1].mark == ',' && tokens[i + 1].mark == '.';
    if ((!is_labelled && !is_bare) || !is_cited(tokens, i)) continue;
    const Stretch number{i, numbers_end(tokens, i + (is_labelled ? token.label_length : 1))};
    for (const TypeId type : {TypeId::case_number, TypeId::id_number, TypeId::address})
      claims.add_objection(tokens.claim(number, type, Basis::pattern));
  }
}

}  // namespace hushpage::pii
