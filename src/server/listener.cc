#include "server/listener.h"

#include <poll.h>

#include <future>
#include <list>

#include "base/descriptor.h"
#include "base/fail.h"

namespace hushpage::server {
namespace {

using Clock = std::chrono::steady_clock;

// Longer than clients keep an idle connection, so that none is closed as it is being used again.
constexpr int kIdleSeconds = 20;
constexpr int kDrainSeconds = 5;
constexpr int kSendSeconds = 30;
// Further ones wait in the system's backlog. The library's `select` takes no descriptor past 1023.
constexpr std::size_t kMostConnections = 700;

thread_local socket_t current_socket = -1;
thread_local bool is_connection_kept = false;

bool becomes_readable(socket_t socket) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, 100) > 0;
}

// Closing with unread bytes would reset the connection, and the client would lose the reply.
void drain(socket_t socket) {
  shutdown(socket, SHUT_WR);
  std::vector<char> ignored(1 << 16);
  for (const auto end = Clock::now() + std::chrono::seconds(kDrainSeconds); Clock::now() < end;) {
    if (becomes_readable(socket) && recv(socket, ignored.data(), ignored.size(), 0) <= 0) return;
  }
}

// A thread for each connection. With a fixed few, a request would wait behind idle connections.
class ConnectionThreads final : public httplib::TaskQueue {
 public:
  explicit ConnectionThreads(std::atomic<std::size_t>& count) : count_(count) {}

  void enqueue(std::function<void()> serve) override {
    while (count_ >= kMostConnections) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    threads_.remove_if([](const std::future<void>& thread) {
      return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    ++count_;
    // If no thread can be had, it is served here.
    threads_.push_back(std::async(std::launch::async | std::launch::deferred, [this, serve] {
      serve();
      --count_;
    }));
    if (threads_.back().wait_for(std::chrono::seconds(0)) == std::future_status::deferred)
      threads_.back().wait();
  }

  void shutdown() override { threads_.clear(); }

 private:
  std::atomic<std::size_t>& count_;
  std::list<std::future<void>> threads_;  // Each waits for its thread when it goes.
};

}  // namespace

Listener::Listener() {
  new_task_queue = [this] { return new ConnectionThreads(connections_); };
  set_tcp_nodelay(true);
  set_keep_alive_max_count(1'000'000);
  set_keep_alive_timeout(kIdleSeconds);
  // The library would share the port with any other program that asks for it.
  set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
}

int Listener::open(const std::string& host, int port) {
  errno = EADDRNOTAVAIL;
  const int bound = port == 0 ? bind_to_any_port(host) : bind_to_port(host, port) ? port : -1;
  // The library's backlog is 5, and a client beyond it would wait a second.
  if (bound < 0 || ::listen(svr_sock_, SOMAXCONN) != 0)
    fail(ErrorCode::usage, "cannot listen on ", host, ", port ", port, ": ", last_system_error());
  return bound;
}

void Listener::shut_down() {
  is_stopping_ = true;
  if (svr_sock_ != INVALID_SOCKET) stop();  // The library asserts that it is stopped only once.
}

std::function<bool()> Listener::is_abandoned() const {
  return [this, socket = current_socket] {
    char next = 0;
    const ssize_t count = recv(socket, &next, 1, MSG_PEEK | MSG_DONTWAIT);
    return is_stopping_ || count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
  };
}

void Listener::keep_connection() { is_connection_kept = true; }

bool Listener::keeps_connection() const {
  is_connection_kept = is_connection_kept && !is_crowded();
  return is_connection_kept;
}

bool Listener::is_crowded() const { return connections_ > kMostConnections * 3 / 4; }

bool Listener::wait_for_request(socket_t socket, bool is_first) const {
  const auto end = Clock::now() + std::chrono::seconds(is_first ? kStallSeconds : kIdleSeconds);
  while (!is_stopping_ && Clock::now() < end) {
    if (becomes_readable(socket)) return true;
  }
  return false;
}

bool Listener::process_and_close_socket(socket_t socket) {
  const Descriptor owner(socket);
  current_socket = socket;
  // Brotli would take longer than most jobs, and no reply is a file to fetch in parts.
  const auto simplify = [](httplib::Request& request) {
    request.headers.erase("Accept-Encoding");
    request.ranges.clear();
    request.headers.erase(kBodyType);
    request.headers.emplace(kBodyType, request.get_header_value("Content-Type"));
    request.headers.erase("Content-Type");
  };
  for (bool is_first = true, is_last = false; !is_last && wait_for_request(socket, is_first);
       is_first = false) {
    is_connection_kept = false;
    if (!httplib::detail::process_client_socket(
            socket, kStallSeconds, 0, kSendSeconds, 0, [&](httplib::Stream& stream) {
              return process_request(stream, false, is_last, simplify);
            }))
      return false;
    if (!is_connection_kept) {
      drain(socket);
      break;
    }
  }
  return true;
}

}  // namespace hushpage::server
