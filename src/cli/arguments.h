#pragma once

#include "cli/commands.h"

namespace hushpage::cli {

/// `words` follow the command's name. Anything wrong with them is a usage error.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);

}  // namespace hushpage::cli
