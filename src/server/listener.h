#pragma once

#include <httplib.h>

#include <atomic>

namespace hushpage::server {

/// cpp-httplib with our own loop over a connection's requests. Its own hides the socket, so that a
/// handler cannot see its client go, and reads the body of a refused request as the next request.
class Listener : public httplib::Server {
 public:
  explicit Listener(std::size_t threads);

  /// Gives the port.
  int open(const std::string& host, int port);
  /// Ends `listen_after_bind`, and cancels every request.
  void shut_down();

  // For a handler, on its own thread.
  std::function<bool()> is_abandoned() const;
  /// Until this is called, the connection ends with the reply.
  static void keep_connection();
  static bool keeps_connection();

 private:
  bool process_and_close_socket(socket_t socket) override;
  bool wait_for_request(socket_t socket) const;

  std::atomic<bool> is_stopping_ = false;
};

}  // namespace hushpage::server
