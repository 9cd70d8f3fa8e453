#pragma once

#include <map>
#include <string>

#include "pii/policy.h"
#include "redaction/stand_ins/dates.h"
#include "redaction/stand_ins/dice.h"
#include "redaction/stand_ins/words.h"
#include "sources/finding.h"

namespace hushpage::redaction {

/// The operators `surrogate` and `shift` over one run: believable values in place of the real ones.
class StandIns {
 public:
  /// It keeps to the stand-ins and the secret of `ledger`, and adds to them. Without a secret
  /// there, it makes one. Both must outlive it.
  StandIns(const pii::Policy& policy, Ledger& ledger);

  /// All of the input comes through these before any stand-in is asked for, so that none equals a
  /// word or a value of it.
  void see_text(std::string_view text) { words_.see(text); }
  void see_value(pii::TypeId type, std::string_view value, std::string_view surroundings);

  /// Empty if none can be made that is believable, and could be told in an answer.
  std::string stand_in_for(const sources::Finding& finding);

 private:
  std::string made_up(const sources::Finding& finding, Dice& dice);
  std::string unused_for(const sources::Finding& finding, const std::string& owner);

  const pii::Policy& policy_;
  Ledger& ledger_;
  MadeUpWords words_;
  DateShift dates_;
  HashTable<bool> values_;                     // Of the input, and of earlier runs.
  std::map<std::string, std::string> owners_;  // Whose each stand-in is, by its key.
  std::map<std::pair<std::string, std::string>, std::string> given_;  // By type and original.
};

}  // namespace hushpage::redaction
