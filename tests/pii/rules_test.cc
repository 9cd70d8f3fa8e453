// Every example in the rules' own files. What a rule must find stands between « and ».

#include "pii/rules.h"

#include "pii/finder.h"
#include "support/helpers.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

std::string without_marks(const std::string& example) {
  return replace_all(replace_all(example, "«", ""), "»", "");
}

std::string marked(std::string text, const std::vector<Claim>& claims) {
  for (auto claim = claims.rbegin(); claim != claims.rend(); ++claim)
    text.insert(claim->place.end, "»").insert(claim->place.begin, "«");
  return text;
}

std::string found_by_patterns(const std::string& text, const std::string& type) {
  const Tokens tokens(text);
  Claims claims;
  Rules::built_in().patterns().find(tokens, claims);
  std::vector<Claim> own;
  for (Claim claim : claims.all()) {
    claim.place = tokens.text().to_original(claim.place);
    const bool is_new = own.empty() || own.back().place.end < claim.place.end;
    if (is_new && Rules::built_in().types()[static_cast<std::size_t>(claim.type)].name == type)
      own.push_back(claim);
  }
  return marked(text, own);
}

std::string found_by_all_rules(const std::string& text) {
  static const Policy policy = Policy::load("default");
  const Finder finder(policy, {});
  const Passage passage{text, {0, text.size()}};

  Memory memory;
  std::vector<Claim> claims;
  const Tokens tokens = finder.tokenize(passage);
  for (const Finding& finding :
       finder.decide(passage, tokens, finder.search(passage, tokens, memory, Observer()), memory))
    claims.push_back(finding.claim);
  return marked(text, claims);
}

void expect_examples(const Setting& rule,
                     const std::function<std::string(const std::string&)>& find) {
  EXPECT_FALSE(rule["finds"].texts().empty()) << rule.key() << " needs an example";
  for (const char* list : {"finds", "leaves"}) {
    for (const std::string& example : rule[list].texts())
      EXPECT_EQ(find(without_marks(example)), example);
  }
}

TEST(Rules, EachPatternDoesAsItsExamplesSay) {
  for (const Setting& rule : Setting::parse(rule_files().at("patterns.json")).members()) {
    expect_examples(rule, [&](const std::string& text) {
      return found_by_patterns(text, rule["type"].text());
    });
    EXPECT_TRUE(!rule["check"] || rule["leaves"])
        << rule.key() << " needs an example that fails its check";
  }
}

TEST(Rules, EachLanguageDoesAsItsExamplesSay) {
  for (const auto& [name, json] : rule_files()) {
    if (name.starts_with("languages/")) expect_examples(Setting::parse(json), found_by_all_rules);
  }
}

TEST(Rules, FindingsThatShareACharacterAreJoined) {
  // Folded, the address ends with the fraction's 1, and the e-mail address begins with its 2.
  EXPECT_EQ(found_by_all_rules("rue Lepic ½a@b.co"), "«rue Lepic ½a@b.co»");
}

TEST(Rules, TheTypesThatCodeNamesComeFirst) {
  const std::vector<std::pair<TypeId, std::string>> named = {{TypeId::person, "person"},
                                                             {TypeId::address, "address"},
                                                             {TypeId::phone, "phone"},
                                                             {TypeId::email, "email"},
                                                             {TypeId::secret, "secret"},
                                                             {TypeId::location, "location"},
                                                             {TypeId::organization, "organization"},
                                                             {TypeId::date, "date"},
                                                             {TypeId::reference, "reference"},
                                                             {TypeId::personal, "personal"},
                                                             {TypeId::card, "card"},
                                                             {TypeId::iban, "iban"},
                                                             {TypeId::id_number, "id_number"},
                                                             {TypeId::ip_address, "ip_address"},
                                                             {TypeId::username, "username"}};
  for (const auto& [type, name] : named) EXPECT_EQ(Policy::load("default").find_type(name), type);
}

TEST(Rules, AnUnknownDetectorLabelGoes) {
  const Rules& rules = Rules::built_in();
  EXPECT_EQ(rules.type_of_detector_label("GIVENNAME"), TypeId::person);
  EXPECT_EQ(rules.type_of_detector_label("HOSP"), TypeId::organization);
  EXPECT_FALSE(Policy::load("default").keeps(rules.type_of_detector_label("blood_type")));
}

}  // namespace
}  // namespace hushpage::pii
