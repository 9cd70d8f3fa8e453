#pragma once

#include "server/http.h"
#include "text/settings_file.h"

namespace hushpage::server {

/// The answer of Presidio's /anonymize to `body`.
Json anonymize(const Setting& body);
/// That of its /deanonymize.
Json deanonymize(const Setting& body);

}  // namespace hushpage::server
