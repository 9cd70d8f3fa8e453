#include "redaction/replacer.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "base/secrets.h"
#include "pii/decide.h"
#include "pii/placeholder.h"
#include "redaction/vault.h"

namespace hushpage::redaction {
namespace {

using pii::Operator;

std::string key_of(const std::string& type, const std::string& identity) {
  return type + ':' + identity;
}

// The last number of four digits.
Range year_in(std::string_view text) {
  const pii::Tokens tokens(text);
  for (std::size_t i = tokens.size(); i-- > 0;) {
    if (tokens[i].is_number() && tokens[i].size() == 4)
      return tokens.text().to_original(tokens.place({i, i + 1}));
  }
  return {};
}

// Separators stay, so that the value keeps its shape; a secret's do not.
std::string masked(std::string_view text, const pii::Treatment& treatment, bool hides_marks) {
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

}  // namespace

std::string hash_key_for(const pii::Policy& policy, const std::string& passphrase) {
  if (std::ranges::count(policy.treatments(), Operator::hash, &pii::Treatment::action) == 0)
    return "";
  require_passphrase(passphrase, "the operator hash");
  // A fixed salt, so that one passphrase gives the same hashes in every run.
  return derive_key(passphrase, "hushpage keyed hash 1");
}

Replacer::Replacer(const pii::Policy& policy, std::string hash_key, Ledger* ledger)
    : policy_(policy), hash_key_(std::move(hash_key)), ledger_(ledger) {
  if (ledger == nullptr) return;
  for (const auto& [name, entry] : ledger->entries) {
    const auto number =
        static_cast<std::uint32_t>(std::strtoul(&name[name.rfind('_') + 1], nullptr, 10));
    if (number == 0) continue;  // A hash.
    for (const std::string& identity : entry.identities)
      numbers_[std::hash<std::string>()(key_of(entry.type, identity))] = number;
    last_numbers_[entry.type] = std::max(last_numbers_[entry.type], number);
  }
}

void Replacer::reserve_placeholders_in(std::string_view text) {
  for (std::size_t at = text.find('['); at != std::string_view::npos; at = text.find('[', at + 1)) {
    if (const std::size_t end = pii::placeholder_at(text, at).end)
      reserved_.emplace(Range{at + 1, end - 1}.in(text));
  }
}

bool Replacer::is_reversible(pii::TypeId type) const {
  return policy_[type].action != Operator::mask && policy_[type].action != Operator::remove;
}

std::string Replacer::name_for(const pii::Treatment& treatment, const pii::Finding& finding) {
  const std::string key = key_of(treatment.type, finding.identity);
  if (treatment.action == Operator::hash) {
    return pii::placeholder_name(treatment.type,
                                 "h" + keyed_hash(hash_key_, key).substr(0, pii::kHashDigits));
  }
  const auto name_of = [&](std::uint32_t number) {
    return pii::placeholder_name(treatment.type, std::to_string(number));
  };
  std::uint32_t& number = numbers_[std::hash<std::string>()(key)];
  if (number == 0) {
    do {
      number = ++last_numbers_[treatment.type];
    } while (!reserved_.empty() && reserved_.contains(name_of(number)));
  }
  return name_of(number);
}

std::string Replacer::replacement_for(const pii::Finding& finding, std::string_view original) {
  const pii::Treatment& treatment = policy_[finding.claim.type];
  if (on_replace) on_replace(treatment.type, original);
  if (treatment.action == Operator::remove) return "";
  if (treatment.action == Operator::mask)
    return masked(original, treatment, finding.claim.type == pii::TypeId::secret);
  const std::string name = name_for(treatment, finding);
  if (ledger_ != nullptr) {
    Ledger::Entry& entry =
        ledger_->entries.try_emplace(name, Ledger::Entry{treatment.type, "", {finding.identity}})
            .first->second;
    // The fullest form of a name, but rather "Bethany Adeyemi" than "ADEYEMI, Bethany".
    const auto rank_of = [](std::string_view form) {
      return std::pair(
          std::ranges::count_if(form, [](char c) { return is_ascii_letter(c) || (c & 0x80) != 0; }),
          form.find_first_of(",\n") == std::string_view::npos);
    };
    if (entry.original.empty() || (finding.claim.type == pii::TypeId::person &&
                                   rank_of(original) > rank_of(entry.original))) {
      entry.original = original;
    }
  }
  return '[' + name + ']';
}

}  // namespace hushpage::redaction
