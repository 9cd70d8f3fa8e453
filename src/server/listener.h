#pragma once

#include <httplib.h>

#include <atomic>

namespace hushpage::server {

/// cpp-httplib with our own loop over a connection's requests. Its own hides the socket, so that a
/// handler cannot see its client go, and reads the body of a refused request as the next request.
class Listener : public httplib::Server {
 public:
  /// The header Content-Type is renamed to this, or the library would parse forms by itself.
  static constexpr const char* kBodyType = "Hushpage-Body-Type";
  /// The longest wait for a request's next bytes.
  static constexpr int kStallSeconds = 10;

  Listener();

  /// Gives the port.
  int open(const std::string& host, int port);
  /// Ends `listen_after_bind`, and cancels every request.
  void shut_down();

  // For a handler, on its own thread.
  std::function<bool()> is_abandoned() const;
  /// Until this is called, the connection ends with the reply.
  static void keep_connection();
  /// False also while connections are so many that new ones might have to wait.
  bool keeps_connection() const;

 private:
  bool process_and_close_socket(socket_t socket) override;
  bool wait_for_request(socket_t socket, bool is_first) const;
  bool is_crowded() const;

  std::atomic<bool> is_stopping_ = false;
  std::atomic<std::size_t> connections_ = 0;
};

}  // namespace hushpage::server
