#pragma once

#include "evidence/evidence.h"

namespace hushpage::evidence {

/// Sets `owns_hyphen`. The words are in the order in which they were written.
void find_own_hyphens(std::vector<PageWord>& words);

}  // namespace hushpage::evidence
