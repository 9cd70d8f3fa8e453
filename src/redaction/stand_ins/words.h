#pragma once

#include <map>
#include <set>
#include <string>

#include "base/hash_table.h"
#include "redaction/ledger.h"

namespace hushpage::redaction {

/// Gives each word of a name or a place one made-up word of its script. So all forms of a name
/// agree, and those who share a surname still do.
class MadeUpWords {
 public:
  enum class Role { given_name, surname };

  /// Both must outlive it. It adds to the ledger's words.
  MadeUpWords(const std::string& secret, Ledger& ledger);

  /// The words of the input are given to nobody.
  void see(std::string_view text);
  bool has_seen(std::string_view word) const;

  /// In the letter case of `word`. Empty if none can be made.
  std::string word_for(std::string_view word, Role role);

 private:
  const std::string& secret_;
  Ledger& ledger_;
  HashTable<bool> seen_;
  std::map<std::string, std::string> given_;  // By the key of the original.
  std::set<std::string> taken_;               // The keys of those, and of earlier runs' originals.
};

}  // namespace hushpage::redaction
