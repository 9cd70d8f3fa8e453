#pragma once

#include <string>
#include <vector>

namespace hushpage::cli {

/// Some examples, and the commands.
std::string overview();
/// Of the command that `words` begin with, or else the overview.
std::string help_on(std::vector<std::string> words);

}  // namespace hushpage::cli
