#pragma once

// Presidio's names for our types.

#include <string>
#include <vector>

#include "hushpage/redact.h"

namespace hushpage::server {

using Names = std::vector<std::string>;

/// All that a value of the type may have. A policy's own type keeps its name, in capitals.
Names names_of_type(const std::string& type);

/// Those that one value may have, the most fitting first. `form` is Finding::entity, and `before`
/// the text just before the value. A number whose country nothing shows may have any.
Names names_of_value(const std::string& type, const std::string& form, const std::string& value,
                     const std::string& before);

}  // namespace hushpage::server
