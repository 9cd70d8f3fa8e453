#pragma once

// Connections and HTTP's framing. No other file knows the library that does them.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "server/http.h"

namespace hushpage::server {

/// A request whose body has not been read. Valid until its reply has been sent.
struct Request {
  std::string method, path;
  std::multimap<std::string, std::string> query;
  std::function<std::string(const char* name)> header;
  /// Whether the client has gone, or the server is stopping.
  std::function<bool()> is_abandoned;
  /// Refuses a body that stalls or is cut off. If a body is not read, the connection ends with the
  /// reply.
  std::function<void(const Send& take)> read_body;
};

class Listener {
 public:
  /// `answer` runs on the connection's own thread, and must not throw.
  explicit Listener(std::function<Reply(const Request&)> answer);
  ~Listener();

  /// Gives the port.
  int open(const std::string& host, int port);
  /// Returns when it has been shut down and every request has ended, or if it cannot accept.
  void listen();
  /// Cancels every request. It has no effect on `listen` before that has begun.
  void shut_down();

 private:
  class Library;
  std::unique_ptr<Library> library_;
};

}  // namespace hushpage::server
