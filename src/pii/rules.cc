#include "pii/rules.h"

#include <unicode/locid.h>

#include <algorithm>

#include "base/fail.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

const std::map<std::string_view, WordClass> kWordClasses = {
    {"function", kFunction},
    {"titles", kTitle},
    {"particles", kParticle},
    {"roles", kRole},
    {"ordinary", kOrdinary},
    {"greetings", kGreeting},
    {"closings", kClosing},
    {"signing", kSigning},
    {"relatives", kRelative},
    {"eponyms", kEponym},
    {"companies", kCompany},
    {"links", kLink},
    {"copulas", kCopula},
    {"qualifiers", kQualifier},
    {"nothing", kNothing},
    {"months", kMonth},
    {"ordinals", kOrdinal},
    {"phone_cues", kPhoneCue},
    {"streets_after", kStreetAfter},
    {"streets_maybe", kStreetMaybe},
    {"streets_before", kStreetBefore},
    {"street_endings", kStreetEnding},
    {"units", kUnit},
    {"units_maybe", kUnitMaybe},
    {"address_cues", kAddressCue},
    {"place_cues", kPlaceCue},
    {"crossings", kCrossing},
    {"numbered", kNumbered},
    {"countries", kCountry},
    {"and", kAnd},
    {"male_titles", kMaleTitle},
    {"female_titles", kFemaleTitle},
    {"name_suffixes", kNameSuffix},
    {"determiners", kDeterminer},
    {"spoken_numbers", kSpokenNumber},
    {"spoken_marks", kSpokenMark},
    {"ids_after", kIdAfter},
    {"ids_before", kIdBefore},
    {"id_endings", kIdEnding},
    {"set_phrases", kSetPhrase},
    {"buildings", kBuilding},
    {"regions", kRegion},
    {"own_only", kOwnOnly},
    {"born_after", kBornAfter},
    {"citing", kCiting},
    {"date_units", kDateUnit},
    {"until", kUntil},
};

// "B-FIRST_NAME" and "firstname" are one label.
std::string letters_of(std::string_view label) {
  std::string letters = lower_case(label);
  std::erase_if(letters, [](char byte) { return !is_ascii_lower(byte); });
  return letters;
}

std::vector<std::string> phrases_of(const Setting& list) {
  std::vector<std::string> phrases;
  for (const std::string& pattern : list.texts()) {
    for (std::string& phrase : expand_braces(pattern)) phrases.push_back(std::move(phrase));
  }
  return phrases;
}

}  // namespace

const Rules& Rules::built_in() {
  static const Rules rules;
  return rules;
}

Rules::Rules() : types_(read_types()), patterns_(read_patterns()) {
  for (const auto& file : rule_files()) {
    if (!file.first.starts_with("languages/")) continue;
    with_context(std::string(file.first), [&] { read_language(file.second); });
  }
  lexicon_.finish();
}

std::vector<TypeRule> Rules::read_types() {
  std::vector<TypeRule> types;
  for (const Setting& type : Setting::parse(rule_files().at("types.json")).members()) {
    type.allow_only({"shape", "ask", "detector_labels", "is_fact"});
    for (const Setting& list : {type["ask"], type["detector_labels"]}) {
      for (const std::string& label : phrases_of(list)) {
        detector_labels_.emplace(letters_of(label), static_cast<TypeId>(types.size()));
      }
    }
    // These are kept by default, and what a detector calls "health" must still go.
    if (!type["is_fact"])
      detector_labels_.emplace(letters_of(type.key()), static_cast<TypeId>(types.size()));
    const auto shape = static_cast<Shape>(
        type["shape"].one_of({"text", "name", "address", "date", "code", "phone", "word"}));
    types.push_back({type.key(), shape, type["ask"].texts()});
  }
  return types;
}

std::vector<PatternRule> Rules::read_patterns() const {
  std::vector<PatternRule> rules;
  for (const Setting& entry : Setting::parse(rule_files().at("patterns.json")).members()) {
    entry.allow_only({"type", "regex", "check", "near", "guess", "entity", "finds", "leaves"});
    PatternRule& rule =
        rules.emplace_back(PatternRule{type_named(entry["type"].text()), entry["regex"].text()});
    if (entry["check"]) {
      rule.check = find_check(entry["check"].text());
      if (rule.check == nullptr) entry["check"].reject("is not in checks.cc");
    }
    for (const std::string& word : entry["near"].texts())
      rule.near.emplace_back(FoldedText(word).lower());

    rule.is_guess = entry["guess"] && entry["guess"].flag();
    if (entry["entity"]) rule.entity = entry["entity"].text();
  }
  return rules;
}

void Rules::read_language(std::string_view json) {
  const Setting language = Setting::parse(json);
  language.allow_only(
      {"language", "locale", "words", "labels", "headings", "roles", "finds", "leaves"});
  lexicon_.start_language(language["language"].text());
  for (const Setting& list : language["words"].members()) {
    if (!kWordClasses.contains(list.key())) list.reject("is no known list");
    for (const std::string& phrase : phrases_of(list))
      lexicon_.add_word(phrase, kWordClasses.at(list.key()));
  }
  for (const auto& [key, reach] :
       {std::pair{"labels", Reach::anywhere}, {"headings", Reach::heading}}) {
    for (const Setting& list : language[key].members()) {
      const TypeId type = type_named(list.key());
      for (const std::string& phrase : phrases_of(list)) lexicon_.add_label(phrase, type, reach);
    }
  }
  for (const std::string& phrase : phrases_of(language["roles"])) {
    lexicon_.add_label(phrase, TypeId::person, Reach::role);
  }
  if (!language["locale"]) return;
  const icu::Locale locale(language["locale"].text().c_str());
  for (const char* const* code = icu::Locale::getISOCountries(); *code != nullptr; ++code) {
    icu::UnicodeString name;
    std::string utf8;
    lexicon_.add_word(icu::Locale("", *code).getDisplayCountry(locale, name).toUTF8String(utf8),
                      kCountry);
  }
}

TypeId Rules::type_named(const std::string& name) const {
  const auto found = std::ranges::find(types_, name, &TypeRule::name);
  if (found == types_.end()) fail(ErrorCode::internal, "the rules name an unknown type: ", name);
  return static_cast<TypeId>(found - types_.begin());
}

Shape Rules::shape_of(TypeId type) const {
  const auto index = static_cast<std::size_t>(type);
  return index < types_.size() ? types_[index].shape : Shape::text;
}

TypeId Rules::type_of_detector_label(std::string_view label) const {
  const auto found = detector_labels_.find(letters_of(label));
  return found == detector_labels_.end() ? TypeId::personal : found->second;
}

}  // namespace hushpage::pii
