#pragma once

#include "server/http.h"
#include "text/settings_file.h"

namespace hushpage::server {

/// Reading a wrong member of it is a usage error that names the member. Any string is read: half a
/// surrogate pair, or a byte that is no UTF-8, becomes U+FFFD.
Setting json_body_of(const Call& call);

/// Adds a member's value to `options`, as a form would have it.
void add_as_option(const std::string& name, const Setting& value, jobs::Options& options);

/// For a route that redacts nothing, where a client might take it that the policy was applied.
void refuse_policy(const Call& call, const Setting& body = {});

}  // namespace hushpage::server
