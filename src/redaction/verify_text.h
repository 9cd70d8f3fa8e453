#pragma once

#include <bitset>
#include <cstdint>
#include <set>

#include "base/hash_table.h"
#include "hushpage/progress.h"
#include "pii/policy.h"
#include "sources/source.h"

namespace hushpage::redaction {

/// Looks in a saved result for the values that were to go. It takes them from the search and not
/// from the writer, keeps only their hashes, and shares no code with the search that found them.
///
/// A sure value that has no other meaning, such as a full name or an e-mail address, must be gone
/// altogether. Any other, such as the "Will" of "Will you come?", may stay as often as the input
/// has it outside the findings.
class TextVerifier {
 public:
  TextVerifier(const pii::Policy& policy, const Observer& observer)
      : policy_(policy), observer_(observer) {}

  void expect_gone(const Passage& passage, const sources::Finding& finding);
  /// The values within it need not be gone altogether.
  void expect_kept(const std::string& text) { kept_.insert(text); }
  /// The values within it are not looked for. A date may be moved to where another one was.
  void expect_stand_in(const std::string& stand_in) { stand_ins_.insert(stand_in); }
  /// Throws ErrorCode::verification, and quotes nothing.
  void verify(const sources::Parts& saved, const sources::Parts& input) const;

 private:
  // Of a value, or of a word.
  struct Entry {
    std::uint32_t removed = 0;  // How often it stood within a finding.
    std::uint16_t lengths = 0;  // Bit n is set if a value of n + 1 words begins with this word.
    bool is_value = false;
    bool must_be_gone = false;
    bool is_first_hand = false;  // It was found by itself, and not only for a value that it shares.
  };

  template <typename Visit>
  void for_each_value_at(std::string_view text, Range word, const Visit& visit) const;
  template <typename Visit>
  void for_each_mention(const sources::Parts& source, const Visit& visit) const;
  HashTable<bool> values_within(const std::set<std::string>& texts) const;

  const pii::Policy& policy_;
  const Observer& observer_;
  HashTable<Entry> entries_;
  std::set<std::string> stand_ins_, kept_;
  // Turns most words down before they are hashed, by their ends and their length.
  std::bitset<std::size_t{1} << 16> first_words_;
};

}  // namespace hushpage::redaction
