#include "redaction/replacer.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/secrets.h"
#include "pii/decide.h"
#include "pii/placeholder.h"
#include "redaction/vault.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

using pii::Operator;

// The last number of four digits.
Range year_in(std::string_view text) {
  const pii::Tokens tokens(text);
  for (std::size_t i = tokens.size(); i-- > 0;) {
    if (tokens[i].is_number() && tokens[i].size() == 4) return tokens.original({i, i + 1});
  }
  return {};
}

// Separators stay, so that the value keeps its shape; a secret's do not.
std::string masked(const sources::Finding& finding, const pii::Treatment& treatment) {
  const std::string_view text = finding.text;
  const bool hides_marks = finding.type == pii::TypeId::secret;
  const auto is_hidden = [&](int value) {
    return u_isalnum(value) != 0 || (hides_marks && u_isspace(value) == 0);
  };
  std::size_t left = 0;
  for (std::size_t at = 0; at < text.size(); at = code_point_at(text, at).end) {
    left += is_hidden(code_point_at(text, at).value) ? 1 : 0;
  }
  const Range year = treatment.keeps_year ? year_in(text) : Range();
  std::string result;
  for (Range character; character.begin < text.size(); character.begin = character.end) {
    const auto [value, end] = code_point_at(text, character.begin);
    character.end = end;
    if (is_hidden(value) && left-- > treatment.keep_last && !year.overlaps(character)) {
      result += pii::kMaskCharacter;
    } else if ((U_GET_GC_MASK(value) & U_GC_M_MASK) == 0) {
      result += character.in(text);
    }
  }
  return result;
}

// 0 for a hash.
std::uint32_t number_in(const std::string& name) {
  return static_cast<std::uint32_t>(
      std::strtoul(name.c_str() + (name.rfind('_') + 1), nullptr, 10));
}

// The fullest form of a name, but rather "Bethany Adeyemi" than "ADEYEMI, Bethany".
bool is_fuller(std::string_view form, std::string_view other) {
  const auto rank_of = [](std::string_view name) {
    return std::pair(
        std::ranges::count_if(name, [](char c) { return is_ascii_letter(c) || (c & 0x80) != 0; }),
        name.find_first_of(",\n") == std::string_view::npos);
  };
  return rank_of(form) > rank_of(other);
}

}  // namespace

std::string hash_key_for(const pii::Policy& policy, const std::string& passphrase) {
  if (std::ranges::none_of(policy.treatments(), [&](const pii::Treatment& treatment) {
        return treatment.action == Operator::hash ||
               (treatment.makes_up() && policy.hashes_placeholders());
      }))
    return "";
  require_passphrase(passphrase, "the operator hash");
  // A fixed salt, so that one passphrase gives the same hashes in every run.
  return derive_key(passphrase, "hushpage keyed hash 1");
}

Replacer::Replacer(const pii::Policy& policy, std::string hash_key, Ledger* ledger)
    : policy_(policy), hash_key_(std::move(hash_key)), ledger_(ledger) {
  if (std::ranges::none_of(policy.treatments(), &pii::Treatment::makes_up)) return;
  if (ledger == nullptr) {
    own_ledger_ = std::make_shared<Ledger>();
    if (policy.hashes_placeholders()) own_ledger_->secret = keyed_hash(hash_key_, "stand-ins");
  }
  stand_ins_ = std::make_shared<StandIns>(policy, ledger != nullptr ? *ledger : *own_ledger_);
}

void Replacer::take_up_numbers() {
  for (const std::string& name : ledger_->reserved)
    numbering_.reserve(
        {policy_.find_type(lower_case(name.substr(0, name.rfind('_')))), number_in(name)});
  for (const auto& [name, entry] : ledger_->entries) {
    const Number number{policy_.find_type(entry.type), number_in(name)};
    if (number.type == pii::TypeId::none || number.value == 0) continue;
    for (const std::string& identity : entry.identities) numbering_.assign(number, identity);
  }
}

Replacer Replacer::draft() const {
  Replacer draft(policy_, hash_key_);
  draft.stand_ins_ = stand_ins_;
  draft.numbering_ = Numbering::upon(numbering_);
  return draft;
}

void Replacer::see_value(pii::TypeId type, std::string_view value, std::string_view surroundings) {
  if (stand_ins_) stand_ins_->see_value(type, value, surroundings);
}

void Replacer::see_text(std::string_view text) {
  if (stand_ins_) stand_ins_->see_text(text);
  for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
    const pii::PlaceholderText found = pii::placeholder_at(text, at);
    if (found.end == 0) continue;
    numbering_.reserve({policy_.find_type(lower_case(found.type.in(text))),
                        number_in(std::string(found.id.in(text)))});
  }
}

bool Replacer::is_reversible(pii::TypeId type) const {
  return policy_[type].action != Operator::mask && policy_[type].action != Operator::remove;
}

bool Replacer::leaves_whole(const sources::Finding& finding) const {
  const pii::Treatment& treatment = policy_[finding.type];
  return treatment.action == Operator::mask && masked(finding, treatment) == finding.text;
}

std::string Replacer::replacement_for(const sources::Finding& finding) {
  const pii::Treatment& treatment = policy_[finding.type];
  if (treatment.action == Operator::remove) return "";
  if (treatment.action == Operator::mask) return masked(finding, treatment);
  std::string stand_in = treatment.makes_up() ? stand_ins_->stand_in_for(finding) : "";
  return stand_in.empty() ? placeholder_for(finding) : stand_in;
}

std::string Replacer::placeholder_for(const sources::Finding& finding) {
  const pii::Treatment& treatment = policy_[finding.type];
  const bool is_hashed =
      treatment.action == Operator::hash || (treatment.makes_up() && policy_.hashes_placeholders());
  const std::string name = pii::placeholder_name(
      treatment.type, is_hashed
                          ? "h" + keyed_hash(hash_key_, treatment.type + ':' + finding.identity)
                                      .substr(0, pii::kHashDigits)
                          : std::to_string(numbering_.number_for(finding.type, finding.identity)));
  if (ledger_ != nullptr) {
    Ledger::Entry& entry = ledger_->entries[name];
    if (entry.type.empty()) entry = {treatment.type, "", {finding.identity}};
    // What a reviewer has accepted was in no passage, and counts as sure.
    const bool is_reviewed = finding.place.size() == 0 && finding.rule != sources::Rule::garbled;
    entry.is_sure = entry.is_sure || finding.is_sure || is_reviewed;
    if (entry.original.empty() ||
        (finding.type == pii::TypeId::person && is_fuller(finding.text, entry.original)))
      entry.original = finding.text;
  }
  return '[' + name + ']';
}

}  // namespace hushpage::redaction
