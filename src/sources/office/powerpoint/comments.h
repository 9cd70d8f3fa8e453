#pragma once

// A slide's comments. Those of PowerPoint 365 are of a namespace that is dropped, so these look at
// a part's bytes. `part` may be missing.

#include <string>

#include "sources/office/package.h"

namespace hushpage::office {

bool has_newer_comments(const Package& package, const std::string& part);
std::size_t count_comments(const Package& package, const std::string& part);

}  // namespace hushpage::office
