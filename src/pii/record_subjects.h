#pragma once

// Whom each row, column or form is about, and what follows from that for its cells.

#include <map>
#include <set>

#include "pii/facts.h"
#include "pii/passage_findings.h"
#include "pii/policy.h"

namespace hushpage::pii {

/// The maps and sets are by first tokens.
struct RecordFacts {
  struct OwnCell {
    Stretch words;
    const Finding* subject = nullptr;
  };
  std::map<std::size_t, OwnCell> own_cells;
  /// Values that a label beside them shows to be health, pay or the like, and those labels.
  std::vector<std::pair<Stretch, TypeId>> sensitive_values;
  std::set<std::size_t> labels;
  const Finding* sole_subject = nullptr;  ///< As in EarlierPassages.
};

/// Keeps the values in a kept person's row, and adds the rest of a removed person's record to the
/// findings, if the policy removes rows.
RecordFacts judge_records(const Passage& passage, const Tokens& tokens, const Policy& policy,
                          PassageFindings& findings, const EarlierPassages& earlier);

}  // namespace hushpage::pii
