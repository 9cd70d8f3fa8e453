#pragma once

#include "evidence/evidence.h"

namespace hushpage::pages {

/// The page's scrawls that stand where one signs, or that look like a signature wherever they
/// stand. In the frame.
std::vector<Box> signatures_on(const evidence::Evidence& evidence);

}  // namespace hushpage::pages
