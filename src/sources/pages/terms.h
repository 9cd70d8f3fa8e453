#pragma once

// The phrases that a reviewer wants gone wherever they stand.

#include <span>

#include "hushpage/progress.h"
#include "pii/policy.h"
#include "sources/pages/page_json.h"

namespace hushpage::pages {

/// A term that begins on one page and ends on the next gives a finding for each.
std::vector<Finding> find_terms(std::span<const Term> terms, const PageStore& pages,
                                const pii::Policy& policy, const Observer& observer);

}  // namespace hushpage::pages
