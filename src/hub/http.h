#pragma once

// The only code in hushpage that uses the network.

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "hushpage/progress.h"

namespace hushpage::hub {

struct Request {
  std::string url;
  std::string token;  ///< Not passed on when a redirect leaves the host.
  std::uint64_t first_byte = 0;
  /// Takes the body of a successful answer, and where in the file each part belongs. Without it,
  /// only the headers are asked for, up to a redirect with a file's hash. What it throws ends the
  /// request and is passed on.
  std::function<void(std::uint64_t offset, std::string_view bytes)> on_body;
};

struct Response {
  long status = 0;
  std::string error;  ///< Empty if the transfer ran to its end, whatever the status.
  /// Lower-case names, from every step of a redirect; the last step's value wins.
  std::map<std::string, std::string> headers;

  /// Empty if there is none.
  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

Response send(const Request& request, const Observer& observer);

}  // namespace hushpage::hub
