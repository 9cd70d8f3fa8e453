#pragma once

#include <string>

#include "hub/http.h"

namespace hushpage::hub {

[[noreturn]] void fail_request(const Response& response, const std::string& url);

/// Waits as long as the hub asks, or else longer after each of `failures` in a row. Throws instead
/// if another try would not help.
void wait_to_retry(const Response& response, const std::string& url, int failures,
                   const Observer& observer);

}  // namespace hushpage::hub
