#pragma once

#include <cstdint>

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
  /// Throws ErrorCode::verification, and quotes nothing.
  void verify(const sources::Source& saved, const sources::Source& input) const;

 private:
  // A value, one of its words, or its first words.
  struct Entry {
    std::uint32_t removed = 0;  // How often it stood within a finding.
    bool is_value = false;
    bool must_be_gone = false;
    bool is_continued = false;  // A longer value begins with it.
  };

  template <typename Visit>
  void for_each_mention(const sources::Source& source, const Visit& visit) const;

  const pii::Policy& policy_;
  const Observer& observer_;
  HashTable<Entry> entries_;
};

}  // namespace hushpage::redaction
