#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hushpage/progress.h"
#include "jobs/options.h"

namespace hushpage::server {

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 5001;  ///< 0 for any that is free.
  std::string token;
  std::vector<std::string> host_names;  ///< By which clients may also know it.
  int workers = 8;                      ///< Jobs at once, on pages and on text each.
  int queue = 32;                       ///< Jobs that may wait, of each kind.
  int body_megabytes = 100;
  int result_seconds = 300;
  /// "reader", "detector", "policy", "lang", "passphrase", "threads", "fast", "device" and "batch".
  jobs::Options models;
};

using Log = std::function<void(const std::string& line)>;

/// Loads the models that were named, and serves until `observer` cancels. Threads share `log`.
void serve(const ServerOptions& options, const Observer& observer, const Log& log);

}  // namespace hushpage::server
