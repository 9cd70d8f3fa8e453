#include "pii/sensitive_words.h"

#include "pii/rules.h"
#include "text/settings_file.h"

namespace hushpage::pii {
namespace {

void add_phrases(const Setting& list, TypeId type, PhraseSet& set) {
  for (const std::string& pattern : list.texts()) {
    for (const std::string& phrase : expand_braces(pattern)) set.add_term(phrase, type);
  }
}

std::vector<Claim> phrases_in(const Tokens& tokens, const PhraseSet& set) {
  std::vector<Claim> claims;
  set.find(tokens, Basis::guess, claims);
  return claims;
}

// The first sum of money among the next few words: "48,200", "£15" or "52k", but no year.
Stretch amount_after(const Tokens& tokens, std::size_t first) {
  constexpr std::size_t kReach = 12;
  for (std::size_t i = first; i < first + kReach && !tokens[i].is_boundary(); ++i) {
    if (!tokens[i].is_number() || tokens.continues_chunk(i)) continue;
    Stretch amount{i, tokens.chunk_end(i)};
    while (tokens[amount.end].is_one_of(",.") && tokens[amount.end].gap == Gap::none &&
           tokens[amount.end + 1].is_number() && tokens[amount.end + 1].gap == Gap::none)
      amount.end = tokens.chunk_end(amount.end + 1);
    const bool has_sign = tokens[i - 1].kind == Kind::mark && tokens[i].gap == Gap::none &&
                          (tokens[i - 1].mark == '$' || tokens[i - 1].mark == 0);
    if (has_sign || tokens.lower(amount.end - 1) == "k" ||
        (tokens.count_digits(amount) >= 4 && !tokens.is_year(i) && !tokens.is_year(amount.end - 1)))
      return amount;
    i = amount.end - 1;
  }
  return {};
}

}  // namespace

const SensitiveWords& SensitiveWords::built_in() {
  static const SensitiveWords words;
  return words;
}

SensitiveWords::SensitiveWords() : pay_(Rules::built_in().type_named("pay")) {
  const Setting file = Setting::parse(rule_files().at("sensitive.json"));
  for (const Setting& lists : file["types"].members()) {
    const TypeId type = types_.emplace_back(Rules::built_in().type_named(lists.key()));
    add_phrases(lists["words"], type, words_);
    add_phrases(lists["headings"], type, headings_);
  }
  add_phrases(file["others"], TypeId::person, others_);
}

std::vector<Claim> SensitiveWords::find(const Tokens& tokens) const {
  std::vector<Claim> claims;
  for (Claim claim : phrases_in(tokens, words_)) {
    if (claim.type == pay_) {
      const Stretch amount = amount_after(tokens, tokens.covering(claim.place).end);
      if (amount.empty()) continue;
      claim.place = tokens.place(amount);
    }
    claims.push_back(claim);
  }
  return claims;
}

// The phrase is the whole heading, but for a unit in brackets.
TypeId SensitiveWords::type_under(const std::string& heading) const {
  const Tokens tokens(heading.substr(0, heading.find('(')));
  const std::vector<Claim> claims = phrases_in(tokens, headings_);
  const bool is_whole =
      !claims.empty() && tokens.covering(claims[0].place) == tokens.trimmed({0, tokens.size()});
  return is_whole ? claims[0].type : TypeId::none;
}

bool SensitiveWords::is_of_another(const std::string& heading) const {
  return !phrases_in(Tokens(heading), others_).empty();
}

}  // namespace hushpage::pii
