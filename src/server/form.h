#pragma once

// multipart/form-data, by RFC 7578. cpp-httplib knows only the way that browsers spell it.

#include <string_view>

#include "server/http.h"

namespace hushpage::server {

bool is_form(std::string_view content_type);

/// Moves the parts of the call's body into its fields and uploads.
void read_form(std::string_view content_type, Call& call);

}  // namespace hushpage::server
