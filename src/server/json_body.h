#pragma once

#include "base/fail.h"
#include "server/http.h"
#include "text/settings_file.h"

namespace hushpage::server {

/// Reading a wrong member of it is a usage error that names the member.
inline Setting json_body_of(const Call& call) {
  const Setting body =
      with_context("cannot use the body", [&] { return Setting::parse(call.body); });
  if (!body.is_object()) fail(ErrorCode::usage, "the body must be a JSON object");
  return body;
}

}  // namespace hushpage::server
