#pragma once

#include <string>
#include <string_view>

#include "pii/finder.h"
#include "redaction/ledger.h"
#include "redaction/numbering.h"
#include "sources/finding.h"

namespace hushpage::redaction {

/// The key of keyed hashes; empty if the policy has none.
std::string hash_key_for(const pii::Policy& policy, const std::string& passphrase);

/// Applies a policy's operators over one run, giving each person or value one placeholder.
class Replacer {
 public:
  Replacer(const pii::Policy& policy, std::string hash_key)
      : policy_(policy), hash_key_(std::move(hash_key)) {}

  /// Its placeholders are used again, and new ones are added to it.
  void use_ledger(Ledger& ledger);
  /// One that replaces as this would, and leaves no trace in it or in its ledger.
  Replacer draft() const;
  Numbering& numbering() { return numbering_; }

  /// Placeholders that an input already has are given to nobody else.
  void reserve_placeholders_in(std::string_view text);

  std::string replacement_for(const sources::Finding& finding);
  /// Masked and removed values are never stored.
  bool is_reversible(pii::TypeId type) const;
  /// Whether its mask hides nothing of it, as with a year alone.
  bool leaves_whole(const sources::Finding& finding) const;

 private:
  const pii::Policy& policy_;
  std::string hash_key_;
  Ledger* ledger_ = nullptr;
  Numbering numbering_;
};

}  // namespace hushpage::redaction
