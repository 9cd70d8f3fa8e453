#pragma once

// Files that are built into the program, by their names.

#include <map>
#include <string_view>

namespace hushpage::server {

const std::map<std::string_view, std::string_view>& review_files();
const std::map<std::string_view, std::string_view>& openapi_files();

}  // namespace hushpage::server
