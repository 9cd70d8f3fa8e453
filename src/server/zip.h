#pragma once

#include <map>
#include <string>

namespace hushpage::server {

/// Of contents by their names, at least one.
std::string write_zip(const std::map<std::string, std::string>& files);

}  // namespace hushpage::server
