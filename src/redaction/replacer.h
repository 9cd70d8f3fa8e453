#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "pii/finder.h"
#include "redaction/ledger.h"
#include "redaction/numbering.h"
#include "redaction/stand_ins/stand_ins.h"
#include "sources/finding.h"

namespace hushpage::redaction {

/// The key of keyed hashes; empty if the policy has none.
std::string hash_key_for(const pii::Policy& policy, const std::string& passphrase);

/// Applies a policy's operators over one run, giving each person or value one placeholder.
class Replacer {
 public:
  /// The placeholders and stand-ins of `ledger`, which may be null, are used again, and new ones
  /// are added to it.
  Replacer(const pii::Policy& policy, std::string hash_key, Ledger* ledger = nullptr);

  /// Gives out the ledger's numbers to the identities that it has now. It precedes any replacement.
  void take_up_numbers();
  /// One that replaces as this would, and takes no number from it.
  Replacer draft() const;
  Numbering& numbering() { return numbering_; }

  /// All of the input comes through these first. The placeholders, words and values that it has are
  /// given to nobody.
  void see_text(std::string_view text);
  void see_value(pii::TypeId type, std::string_view value, std::string_view surroundings);
  /// Whether the policy has stand-ins. Only they need the values.
  bool makes_up() const { return stand_ins_ != nullptr; }

  std::string replacement_for(const sources::Finding& finding);
  /// Masked and removed values are never stored.
  bool is_reversible(pii::TypeId type) const;
  /// Whether its mask hides nothing of it, as with a year alone.
  bool leaves_whole(const sources::Finding& finding) const;

 private:
  std::string placeholder_for(const sources::Finding& finding);

  const pii::Policy& policy_;
  std::string hash_key_;
  Ledger* ledger_ = nullptr;
  Numbering numbering_;
  std::shared_ptr<Ledger> own_ledger_;   // For stand-ins that nobody keeps.
  std::shared_ptr<StandIns> stand_ins_;  // If the policy has any.
};

}  // namespace hushpage::redaction
