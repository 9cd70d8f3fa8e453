#pragma once

// What a name leaves behind: the rest of its row, and what its sentence says of health, pay and
// the like.

#include "pii/finding.h"
#include "pii/policy.h"

namespace hushpage::pii {

/// What the passages of a source have said so far.
struct EarlierPassages {
  bool name_kept_person = false;
  /// The subject of the last form, if nobody else has been named since.
  std::optional<Finding> sole_subject;
};

/// Adds those that the policy removes, and as kept and flagged the sensitive ones that it leaves
/// beside a removed person. What a kept person's row holds is kept. The findings stay in order.
void add_facts(const Passage& passage, const Tokens& tokens, const Policy& policy,
               std::vector<Finding>& findings, EarlierPassages& earlier);

}  // namespace hushpage::pii
