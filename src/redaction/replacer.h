#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "base/hash_table.h"
#include "pii/finder.h"
#include "redaction/ledger.h"

namespace hushpage::redaction {

/// The key of keyed hashes; empty if the policy has none.
std::string hash_key_for(const pii::Policy& policy, const std::string& passphrase);

/// Applies a policy's operators over one run, giving each person or value one placeholder.
class Replacer {
 public:
  /// `ledger` may be null. Its placeholders are used again, and new ones are added to it.
  Replacer(const pii::Policy& policy, std::string hash_key, Ledger* ledger);

  /// Placeholders that an input already has are given to nobody else.
  void reserve_placeholders_in(std::string_view text);

  std::string replacement_for(const pii::Finding& finding, std::string_view original);
  /// Masked and removed values are never stored.
  bool is_reversible(pii::TypeId type) const;

  /// Optional.
  std::function<void(const std::string& type, std::string_view original)> on_replace;

 private:
  std::string name_for(const pii::Treatment& treatment, const pii::Finding& finding);

  const pii::Policy& policy_;
  std::string hash_key_;
  Ledger* ledger_;
  HashTable<std::uint32_t> numbers_;                             // By type and identity.
  std::unordered_map<std::string, std::uint32_t> last_numbers_;  // By type.
  std::unordered_set<std::string> reserved_;
};

}  // namespace hushpage::redaction
