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
  add_phrases(file["subjects"], TypeId::person, subjects_);
  add_phrases(file["given_names"], TypeId::person, given_names_);
  add_phrases(file["family_names"], TypeId::person, family_names_);
  for (const std::string& word : file["pronouns"].texts()) pronouns_.insert(word);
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

SensitiveWords::Label SensitiveWords::read_label(std::string_view heading) const {
  // A category's phrase is the whole heading, but for a unit in brackets.
  const Tokens start(heading.substr(0, heading.find('(')));
  const std::vector<Claim> claims = phrases_in(start, headings_);
  const bool is_whole =
      !claims.empty() && start.covering(claims[0].place) == start.trimmed({0, start.size()});
  Tokens tokens(heading);
  Rules::built_in().lexicon().annotate(tokens);
  const auto holds = [&](const PhraseSet& set) { return !phrases_in(tokens, set).empty(); };
  Label label{is_whole ? claims[0].type : TypeId::none, holds(others_)};
  for (std::size_t i = 0; i < tokens.size(); ++i)
    label.is_of_another = label.is_of_another || tokens[i].is(kRelative);
  if (holds(given_names_) != holds(family_names_))
    label.part = holds(given_names_) ? NamePart::given : NamePart::family;
  // "Full name" is the subject's, and "Teacher's name" is not.
  const Stretch words = tokens.trimmed({0, tokens.size()});
  const Token& first = tokens[words.first];
  const bool is_plain_name = first.label == TypeId::person && first.reach != Reach::role &&
                             words.first + first.label_length == words.end;
  label.is_of_subject =
      !label.is_of_another && (is_plain_name || label.part != NamePart::none || holds(subjects_));
  return label;
}

const SensitiveWords::Label& SensitiveWords::Labels::operator[](std::string_view heading) {
  const auto [known, is_new] = known_.try_emplace(heading);
  if (is_new) known->second = built_in().read_label(heading);
  return known->second;
}

}  // namespace hushpage::pii
