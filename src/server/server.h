#pragma once

#include <functional>
#include <string>

#include "hushpage/progress.h"
#include "jobs/options.h"

namespace hushpage::server {

using Log = std::function<void(const std::string& line)>;

/// Loads the models that were named, and serves until `observer` cancels. `options` are the
/// accepted ones of jobs::kServe. Threads share `log`.
void serve(const jobs::Options& options, const Observer& observer, const Log& log);

}  // namespace hushpage::server
