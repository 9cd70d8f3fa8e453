#include "pii/policy.h"

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "base/fail.h"
#include "base/limits.h"
#include "pii/recognizers/phones.h"
#include "pii/rules.h"
#include "text/settings_file.h"
#include "text/unicode.h"

namespace hushpage::pii {
namespace {

constexpr std::array<std::string_view, 7> kOperators = {
    "placeholder", "mask", "remove", "hash", "keep", "surrogate", "shift"};

Operator operator_named(const std::string& name) {
  const auto* found = std::ranges::find(kOperators, name);
  if (found == kOperators.end()) {
    fail(ErrorCode::usage, "the operator \"", name,
         "\" is not one of: placeholder, mask, remove, hash, keep, surrogate, shift");
  }
  return static_cast<Operator>(found - kOperators.begin());
}

std::optional<std::string_view> find_preset(const std::string& name) {
  const auto found = rule_files().find("policies/" + lower_case(name) + ".json");
  return found == rule_files().end() ? std::nullopt : std::optional(found->second);
}

constexpr const char* kPresets = "default, hipaa, subject-access or us-court";

void add_terms(const Setting& list, TypeId type, PhraseSet& set) {
  for (const std::string& term : list.texts()) {
    if (!has_letter_or_digit(term)) list.reject("has a term without a letter or a digit");
    set.add_term(term, type);
  }
}

}  // namespace

Policy::Policy() {
  for (const TypeRule& type : Rules::built_in().types()) treatments_.push_back({type.name});
  read(Setting::parse(*find_preset("default")));
}

Policy Policy::parse(std::string_view json) {
  Policy policy;
  policy.read(Setting::parse(json));
  return policy;
}

Policy Policy::load(const std::string& name) {
  return with_context(concat("cannot use the policy \"", name, "\""), [&] {
    if (const auto preset = find_preset(name)) return parse(*preset);
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) {
      fail(ErrorCode::usage, "there is no such file, and it is not ", kPresets);
    }
    return parse(Bytes::of_file(name, ErrorCode::usage, limits::kValueBytes).view());
  });
}

void Policy::read(const Setting& file) {
  file.allow_only({"version", "extends", "threshold", "types", "labels", "always", "never",
                   "patterns", "phone_regions", "keep_text", "keep_people"});
  if (file["version"] && file["version"].count() != 1)
    file["version"].reject("needs a newer hushpage");
  if (file["extends"]) {
    const auto preset = find_preset(file["extends"].text());
    if (!preset) file["extends"].reject(concat("must be ", kPresets));
    read(Setting::parse(*preset));
  }
  if (file["threshold"]) threshold_ = file["threshold"].fraction();
  if (file["keep_text"]) keeps_text_ = file["keep_text"].flag();
  if (file["phone_regions"]) phone_regions_ = file["phone_regions"].texts();
  for (const std::string& region : phone_regions_) {
    if (!is_phone_region(region)) file["phone_regions"].reject("has the unknown region " + region);
  }

  const bool are_described = file["labels"].is_object();
  for (const Setting& label : file["labels"].items()) {
    add_question(are_described ? label.key() : label.text(), are_described ? label.text() : "");
  }
  if (file["always"].is_object()) {
    for (const Setting& list : file["always"].items())
      add_terms(list, obtain_type(list.key()), always_);
  } else {
    add_terms(file["always"], TypeId::personal, always_);
  }
  add_terms(file["never"], TypeId::personal, never_);
  for (const std::string& term : file["never"].texts()) kept_people_.add_namesake(term);
  for (const Setting& entry : file["keep_people"].items()) read_kept_person(entry);
  for (const Setting& entry : file["patterns"].items()) {
    entry.allow_only({"type", "regex"});
    const TypeId type = obtain_type(entry["type"].text());
    const std::string regex = entry["regex"].text();
    with_context("pattern " + entry.key(), [&] { patterns_.emplace_back(regex, type); });
  }
  if (file["types"]["all"]) read_treatment(file["types"]["all"]);
  for (const Setting& entry : file["types"].members()) {
    if (entry.key() != "all") read_treatment(entry);
  }
}

void Policy::read_kept_person(const Setting& entry) {
  if (entry.is_text()) return keep_person(entry.text());
  entry.allow_only({"name", "other_names", "values"});
  keep_person(entry["name"].text());
  for (const std::string& name : entry["other_names"].texts()) keep_person(name);
  for (const std::string& value : entry["values"].texts()) {
    if (!has_letter_or_digit(value)) entry["values"].reject("has one without a letter or a digit");
    kept_people_.add_value(value);
  }
}

void Policy::keep_person(const std::string& name) {
  if (valid_utf8(name) != name || !has_letter(name) || name.find('@') != std::string::npos)
    fail(ErrorCode::usage,
         "a person to keep needs a name. Other values go under \"keep_people\" in a policy.");
  kept_people_.add_name(name);
}

void Policy::read_treatment(const Setting& entry) {
  if (entry.is_text()) return set_operator(entry.key(), entry.text());
  entry.allow_only({"operator", "threshold", "keep_last", "keep_year"});
  if (entry["operator"]) set_operator(entry.key(), entry["operator"].text());
  for (Treatment* treatment : treatments_named(entry.key())) {
    if (entry["threshold"]) treatment->threshold = entry["threshold"].fraction();
    if (entry["keep_last"]) treatment->keep_last = entry["keep_last"].count();
    if (entry["keep_year"]) treatment->keeps_year = entry["keep_year"].flag();
    if ((entry["keep_last"] || entry["keep_year"]) && treatment->action != Operator::mask) {
      entry.reject("can keep a part only with the operator mask");
    }
  }
}

std::vector<Treatment*> Policy::treatments_named(const std::string& type) {
  std::vector<Treatment*> named;
  std::string known = "all";
  for (Treatment& treatment : treatments_) {
    if (type == "all" ? treatment.action != Operator::keep : treatment.type == lower_case(type)) {
      named.push_back(&treatment);
    }
    known += ", " + treatment.type;
  }
  if (named.empty() && type != "all")
    fail(ErrorCode::usage, "the type \"", type, "\" is not one of: ", known);
  return named;
}

void Policy::set_operator(const std::string& type, const std::string& name) {
  const Operator action = operator_named(name);
  const std::vector<Treatment*> named = treatments_named(type);
  Treatment& dates = treatments_[static_cast<std::size_t>(TypeId::date)];
  Treatment& births = treatments_[static_cast<std::size_t>(TypeId::birth_date)];
  for (Treatment* treatment : named) {
    if (action == Operator::shift && treatment != &dates && treatment != &births)
      fail(ErrorCode::usage, "only dates can be shifted: write date=shift or birth_date=shift");
    treatment->action = action;
    // So that ages stay right.
    if (action == Operator::shift && births.action == Operator::placeholder) births.action = action;
  }
}

void Policy::hash_placeholders() {
  hashes_placeholders_ = true;
  for (Treatment& treatment : treatments_) {
    if (treatment.action == Operator::placeholder) treatment.action = Operator::hash;
  }
}

TypeId Policy::find_type(std::string_view name) const {
  const auto found = std::ranges::find(treatments_, name, &Treatment::type);
  return found == treatments_.end() ? TypeId::none
                                    : static_cast<TypeId>(found - treatments_.begin());
}

// A type's name is part of its placeholders, so it is plain ASCII.
TypeId Policy::obtain_type(const std::string& label) {
  constexpr std::size_t kLongestName = 60;
  const FoldedText folded(label);
  std::string name;
  for (const char byte : folded.lower().substr(0, kLongestName)) {
    if (is_ascii_lower(byte) || is_ascii_digit(byte)) {
      name += byte;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  if (name.empty() || name == "all") return TypeId::personal;
  if (treatments_.size() == static_cast<std::size_t>(TypeId::none))
    fail(ErrorCode::usage, "it has too many types");
  if (find_type(name) == TypeId::none) treatments_.push_back({name});
  // To ask for a type is to want it gone.
  Treatment& treatment = treatments_[static_cast<std::size_t>(find_type(name))];
  if (treatment.action == Operator::keep) treatment.action = Operator::placeholder;
  return find_type(name);
}

void Policy::add_question(const std::string& label, const std::string& description) {
  if (trim(label).empty()) fail(ErrorCode::usage, "a label is empty");
  questions_.push_back({label, description, obtain_type(label)});
}

void Policy::add_term(const std::string& term) {
  constexpr std::size_t kMostBytes = 5000;
  if (term.size() > kMostBytes)
    fail(ErrorCode::usage, "a term is limited to ", kMostBytes, " bytes");
  if (valid_utf8(term) != term) fail(ErrorCode::usage, "a term is not UTF-8");
  if (!has_letter_or_digit(term)) fail(ErrorCode::usage, "a term has no letter or digit");
  terms_.add_term(term, TypeId::personal);
}

}  // namespace hushpage::pii
