#pragma once

#include <string>
#include <vector>

namespace hushpage::sandbox {

/// Takes from this process, for good, all that a parser does not need. Gives the names of the
/// layers that this system could put in force.
std::vector<std::string> lock_down(const std::vector<std::string>& readable_folders);

}  // namespace hushpage::sandbox
