#pragma once

#include <set>
#include <string>

#include "jobs/settings.h"

namespace hushpage::server {

/// Who may ask. A web page can send requests to loopback, or have its own name resolve there.
class Gate {
 public:
  /// Refuses an address beyond loopback without a token.
  explicit Gate(const jobs::ServerSettings& options);

  /// Of the headers Host and Origin. Each check throws a Refusal.
  void check_source(const std::string& host, const std::string& origin) const;
  void check_token(const std::string& authorization, const std::string& api_key) const;

 private:
  bool is_local_;
  std::set<std::string> names_;
  std::string key_, token_hash_;
};

}  // namespace hushpage::server
