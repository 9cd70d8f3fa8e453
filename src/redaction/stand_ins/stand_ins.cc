#include "redaction/stand_ins/stand_ins.h"

#include <algorithm>

#include "base/digest.h"
#include "pii/rules.h"
#include "redaction/stand_ins/codes.h"
#include "redaction/stand_ins/names.h"
#include "redaction/stand_ins/runs.h"
#include "text/unicode.h"

namespace hushpage::redaction {
namespace {

using pii::TypeId;

bool is_date(TypeId type) { return type == TypeId::date || type == TypeId::birth_date; }

// The same for two spellings of one value, such as a number with and without its calling code.
std::string value_key(TypeId type, std::string_view value) {
  constexpr std::size_t kNationalDigits = 9;
  const std::string key = key_of(value);
  return type == TypeId::phone ? key.substr(key.size() - std::min(key.size(), kNationalDigits))
                               : key;
}

std::uint64_t hash_of(const std::string& key) { return std::hash<std::string>()(key); }

const std::string& secret_of(Ledger& ledger) {
  if (ledger.secret.empty()) ledger.secret = to_hex(random_bytes(16));
  return ledger.secret;
}

// An answer may hold a shorter one by chance, which restoring would then change.
bool is_distinct(const std::string& stand_in) {
  constexpr std::size_t kFewestBytes = 4;
  return key_of(stand_in).size() >= kFewestBytes;
}

}  // namespace

StandIns::StandIns(const pii::Policy& policy, Ledger& ledger)
    : policy_(policy), ledger_(ledger), words_(secret_of(ledger), ledger), dates_(ledger.secret) {
  for (const auto& [stand_in, entry] : ledger.stand_ins) {
    const TypeId type = policy.type_or_personal(entry.type);
    see_value(type, entry.original, "");
    given_[{entry.type, entry.original}] = stand_in;
    for (const std::string& owner : entry.identities) owners_[value_key(type, stand_in)] = owner;
  }
}

void StandIns::see_value(TypeId type, std::string_view value, std::string_view surroundings) {
  if (is_date(type)) return dates_.see(value, surroundings);
  values_[hash_of(value_key(type, value))] = true;
  values_[hash_of(key_of(value))] = true;
}

std::string StandIns::made_up(const sources::Finding& finding, Dice& dice) {
  const std::string& value = finding.text;
  switch (finding.type) {
    case TypeId::person: return made_up_name(value, finding.identity, words_, dice);
    case TypeId::address:
    case TypeId::location:
    case TypeId::organization: return made_up_place(value, words_, dice);
    case TypeId::email:
      if (value.find('@') == std::string::npos) return "";
      [[fallthrough]];
    case TypeId::username: return made_up_account(value, words_, dice);
    case TypeId::secret:
    case TypeId::ip_address: return made_up_code(finding.type, value, dice);
    default: break;
  }
  if (policy_[finding.type].type == "url")
    return "https://example.com/" + scrambled("abcdefgh", dice);
  // Of a number that is spelt out, or of a user's own kind of thing, nothing believable can be
  // made.
  const std::vector<Run> runs = runs_of(value);
  const bool has_digits = std::ranges::count(runs, RunKind::digits, &Run::kind) > 0;
  const bool is_prose = pii::Rules::built_in().shape_of(finding.type) == pii::Shape::text &&
                        value.find(' ') != std::string::npos;
  return has_digits && !is_prose ? made_up_code(finding.type, value, dice) : "";
}

std::string StandIns::unused_for(const sources::Finding& finding, const std::string& owner) {
  constexpr int kMostAttempts = 64;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    Dice dice(ledger_.secret, owner, attempt);
    std::string candidate = made_up(finding, dice);
    if (!is_distinct(candidate)) break;
    const std::string key = value_key(finding.type, candidate);
    if (values_.find(hash_of(key)) == nullptr && key != value_key(finding.type, finding.text) &&
        !words_.has_seen(candidate) && owners_.try_emplace(key, owner).first->second == owner)
      return candidate;
  }
  return "";
}

std::string StandIns::stand_in_for(const sources::Finding& finding) {
  const std::string& type = policy_[finding.type].type;
  const std::string owner = value_key(finding.type, finding.text);
  std::string& stand_in = given_[{type, finding.text}];
  // An earlier run's stand-in may be a real value in this one.
  if (!is_date(finding.type) &&
      (values_.find(hash_of(value_key(finding.type, stand_in))) != nullptr ||
       words_.has_seen(stand_in)))
    stand_in.clear();
  if (stand_in.empty())
    stand_in = is_date(finding.type) ? dates_.moved(finding.text) : unused_for(finding, owner);
  if (stand_in.empty()) return "";
  Ledger::Entry& entry = ledger_.stand_ins[stand_in];
  if (entry.type.empty()) entry = {type, finding.text, {owner}};
  entry.is_sure = entry.is_sure || finding.is_sure;
  return stand_in;
}

}  // namespace hushpage::redaction
