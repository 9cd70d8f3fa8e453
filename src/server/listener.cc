#include "server/listener.h"

#include <sys/socket.h>

// With the library's backlog of 5, a further client would wait a second.
#define CPPHTTPLIB_LISTEN_BACKLOG SOMAXCONN
// Each idle connection wakes this often, to see whether the server is stopping.
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 100000
#include <httplib.h>

#include <atomic>
#include <future>
#include <list>

#include "base/fail.h"

namespace hushpage::server {
namespace {

using Clock = std::chrono::steady_clock;

// The longest wait for a request's next bytes.
constexpr std::chrono::seconds kStall(10);
// Longer than clients keep an idle connection, so that none is closed as it is being used again.
constexpr std::chrono::seconds kIdle(20);
constexpr std::chrono::seconds kLongestSend(30);
// Further ones wait in the system's backlog. A process may usually have 1024 files open.
constexpr std::size_t kMostConnections = 700;
constexpr const char* kBodyType = "Hushpage-Body-Type";

// A thread for each connection. With a fixed few, a request would wait behind idle connections.
class ConnectionThreads final : public httplib::TaskQueue {
 public:
  explicit ConnectionThreads(std::atomic<std::size_t>& count) : count_(count) {}

  bool enqueue(std::function<void()> serve) override {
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
    return true;
  }

  void shutdown() override { threads_.clear(); }

 private:
  std::atomic<std::size_t>& count_;
  std::list<std::future<void>> threads_;  // Each waits for its thread when it goes.
};

// An upload that stalls must not keep its place in the queue.
void read_at_pace(const httplib::ContentReader& reader, const Send& take) {
  constexpr std::size_t kFewestBytes = 10'000;
  Clock::time_point start = Clock::now();
  std::size_t bytes = 0;
  const auto is_due = [&] { return Clock::now() - start >= kStall; };
  const bool is_whole = reader([&](const char* data, std::size_t size) {
    take({data, size});
    bytes += size;
    if (!is_due()) return true;
    if (std::exchange(bytes, 0) < kFewestBytes) return false;
    start = Clock::now();
    return true;
  });
  if (!is_whole)
    throw is_due() ? Refusal(408, "the upload has stalled") : Refusal(400, "the body is cut off");
}

// The library has no switch for these. A handler gets a constant view of the one request that it
// goes on to use, so that is where they are set.
httplib::Request& editable(const httplib::Request& request) {
  return const_cast<httplib::Request&>(request);
}

void simplify(httplib::Request& request) {
  request.ranges.clear();  // No reply is a file to fetch in parts.
  // It would parse a form by itself, but only one that is spelt as browsers do.
  request.headers.erase(kBodyType);
  request.set_header(kBodyType, request.get_header_value("Content-Type"));
  request.headers.erase("Content-Type");
}

// It reads the rest of a refused body, so that the client is not cut off before it sees the reply.
void skip_rest_of_body(httplib::Request& request) {
  request.headers.erase("Transfer-Encoding");
  request.headers.erase("Content-Length");
  request.set_header("Content-Length", "0");
}

void send_reply(Reply reply, bool ends_connection, httplib::Response& response) {
  response.status = reply.status;
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (reply.stream) {
    return response.set_chunked_content_provider(
        reply.type, [produce = std::move(reply.stream)](std::size_t, httplib::DataSink& sink) {
          try {
            produce([&](std::string_view part) {
              if (!sink.write(part.data(), part.size()))
                fail(ErrorCode::interrupted, "interrupted");
            });
          } catch (...) {
            return false;
          }
          sink.done();
          return true;
        });
  }
  // The library says so itself after an error, but goes on reading requests.
  const bool is_error = reply.status >= 400;
  if (ends_connection && !is_error) response.set_header("Connection", "close");
  if (reply.body.empty() || !(ends_connection || is_error))
    return response.set_content(std::move(reply.body), reply.type);
  // A provider that returns false ends the connection.
  const std::size_t size = reply.body.size();
  response.set_content_provider(
      size, reply.type,
      [body = std::move(reply.body)](std::size_t, std::size_t, httplib::DataSink& sink) {
        sink.write(body.data(), body.size());
        return false;
      });
}

}  // namespace

class Listener::Library {
 public:
  explicit Library(std::function<Reply(const Request&)> answer) : answer_(std::move(answer)) {
    server.new_task_queue = [this] { return new ConnectionThreads(connections_); };
    server.set_tcp_nodelay(true)
        .set_keep_alive_max_count(1'000'000)
        .set_keep_alive_timeout(kIdle)
        .set_read_timeout(kStall)
        .set_write_timeout(kLongestSend)
        .set_payload_max_length(std::numeric_limits<std::size_t>::max());
    // The library would share the port with any other program that asks for it.
    server.set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // The library reads a body by itself, unless it is for a handler that takes a reader.
    server.set_pre_routing_handler(
        [this](const httplib::Request& request, httplib::Response& response) {
          simplify(editable(request));
          if (request.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
          handle(request, response, nullptr);
          return httplib::Server::HandlerResponse::Handled;
        });
    server.Post(R"([\s\S]*)", [this](const httplib::Request& request, httplib::Response& response,
                                     const httplib::ContentReader& reader) {
      handle(request, response, &reader);
    });
  }

  httplib::Server server;
  std::atomic<bool> is_stopping = false;
  bool has_stopped = false;

 private:
  void handle(const httplib::Request& request, httplib::Response& response,
              const httplib::ContentReader* reader) {
    const bool has_body = request.get_header_value_u64("Content-Length") > 0 ||
                          request.has_header("Transfer-Encoding");
    bool is_read = !has_body;
    Reply reply = answer_(
        {request.method,
         request.path,
         {request.params.begin(), request.params.end()},
         [&request](const char* name) {
           return request.get_header_value(std::string_view(name) == "Content-Type" ? kBodyType
                                                                                    : name);
         },
         [this, is_closed = request.is_connection_closed] { return is_stopping || is_closed(); },
         [&](const Send& take) {
           if (reader == nullptr || !has_body) return;
           read_at_pace(*reader, take);
           is_read = true;
         }});
    if (!has_body || reply.status == 408) skip_rest_of_body(editable(request));
    // While connections are many, new ones might have to wait for those that are kept.
    send_reply(std::move(reply), !is_read || connections_ > kMostConnections * 3 / 4, response);
  }

  std::function<Reply(const Request&)> answer_;
  std::atomic<std::size_t> connections_ = 0;
};

Listener::Listener(std::function<Reply(const Request&)> answer)
    : library_(std::make_unique<Library>(std::move(answer))) {}
Listener::~Listener() = default;

int Listener::open(const std::string& host, int port) {
  httplib::Server& server = library_->server;
  errno = EADDRNOTAVAIL;
  const int bound = port == 0                         ? server.bind_to_any_port(host)
                    : server.bind_to_port(host, port) ? port
                                                      : -1;
  if (bound < 0)
    fail(ErrorCode::usage, "cannot listen on ", host, ", port ", port, ": ", last_system_error());
  return bound;
}

void Listener::listen() { library_->server.listen_after_bind(); }

void Listener::shut_down() {
  library_->is_stopping = true;
  // The library asserts that it is stopped only once.
  if (library_->server.is_running() && !std::exchange(library_->has_stopped, true))
    library_->server.stop();
}

}  // namespace hushpage::server
