#include "server/server.h"

#include <algorithm>
#include <future>

#include "base/observe.h"
#include "base/platform.h"
#include "hushpage/models.h"
#include "server/form.h"
#include "server/gate.h"
#include "server/listener.h"
#include "server/queue.h"
#include "server/service.h"

namespace hushpage::server {
namespace {

using Clock = std::chrono::steady_clock;
using httplib::Request, httplib::Response;

const httplib::Headers kEveryReply = {
    {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
};

// An upload that stalls must not keep its place in the queue.
class UploadPace {
 public:
  void note(std::size_t bytes) {
    constexpr std::size_t kFewestBytes = 10'000;
    bytes_ += bytes;
    if (!is_due()) return;
    if (bytes_ < kFewestBytes) refuse();
    *this = {};
  }

  bool is_due() const {
    return Clock::now() - start_ >= std::chrono::seconds(Listener::kStallSeconds);
  }
  [[noreturn]] static void refuse() { throw Refusal(408, "the upload has stalled"); }

 private:
  Clock::time_point start_ = Clock::now();
  std::size_t bytes_ = 0;
};

class Server {
 public:
  Server(const jobs::Options& given, const jobs::ServerSettings& options, const Log& log)
      : log_(log),
        most_bytes_(static_cast<std::size_t>(options.body_megabytes) * 1'000'000),
        gate_(options),
        text_queue_(options.workers, options.queue),
        page_queue_(options.workers, options.queue),
        service_(given) {
    for (std::vector<Route> routes :
         {asset_routes(), own_routes(service_), mask_routes(service_), docling_routes(service_),
          presidio_routes(service_), openai_routes(service_)})
      std::ranges::move(routes, std::back_inserter(routes_));
    listener_.set_default_headers(kEveryReply);
    // The library reads a body by itself, unless it is for a handler that takes a reader.
    listener_.set_pre_routing_handler([this](const Request& request, Response& response) {
      if (request.method == "POST" && route_of(request) != nullptr)
        return Listener::HandlerResponse::Unhandled;
      answer(request, response, nullptr);
      return Listener::HandlerResponse::Handled;
    });
    listener_.Post(
        ".*", [this](const Request& request, Response& response,
                     const httplib::ContentReader& reader) { answer(request, response, &reader); });
  }

  void run(const Observer& observer) {
    const jobs::ServerSettings& options = service_.settings;
    const int port = listener_.open(options.host, options.port);
    load_models(observer);
    auto listening = std::async(std::launch::async, [&] { listener_.listen_after_bind(); });
    const bool is_ipv6 = options.host.find(':') != std::string::npos;
    log_(concat("listening on http://", is_ipv6 ? "[" + options.host + "]" : options.host, ':',
                port));
    for (int tick = 0;
         listening.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout;
         ++tick) {
      if (is_cancelled(observer)) listener_.shut_down();
      if (tick % 10 != 0) continue;
      service_.tasks.expire();
      if (has_worked_.exchange(false)) trim_heap();
    }
    if (!is_cancelled(observer)) fail(ErrorCode::internal, "the server cannot accept connections");
  }

 private:
  // A model that was not named is fetched when a request needs it, which may be never.
  void load_models(const Observer& observer) {
    const jobs::Options& named = service_.started_with;
    if (named.has("reader"))
      service_.session.converter(service_.settings_for(jobs::kConvert))->load(observer);
    const jobs::Settings scanning = service_.settings_for(jobs::kScan);
    service_.session.redactor(scanning);  // It reads the policy.
    if (named.has("detector")) service_.session.scan("", scanning, observer);
    const std::vector<ModelInfo> models = list_models();
    for (const auto& [name, option, use] :
         {std::tuple{kDefaultDetector, "detector", "redact or scan"},
          {kDefaultReader, "reader", "convert a formula or a hard table"},
          {kDefaultExtractor, "detector", "extract or find further labels"}}) {
      if (named.has(option) || !std::ranges::find(models, name, &ModelInfo::name)->folder.empty())
        continue;
      log_(concat("missing: ", name, ". The first request to ", use,
                  " must download it; to do that now, run: hushpage models pull ", name));
    }
  }

  const Route* route_of(const Request& request) const {
    const std::string method = request.method == "HEAD" ? "GET" : request.method;
    const std::string with_id = request.path.substr(0, request.path.rfind('/') + 1) + "{id}";
    const auto found = std::ranges::find_if(routes_, [&](const Route& route) {
      return route.method == method && (route.path == request.path || route.path == with_id) &&
             (!route.is_for_forms || is_form(request.get_header_value(Listener::kBodyType)));
    });
    return found == routes_.end() ? nullptr : &*found;
  }

  [[noreturn]] void refuse_size() const {
    throw Refusal(413, concat("a request is limited to ", service_.settings.body_megabytes, " MB"));
  }

  void read_body(const httplib::ContentReader& reader, Call& call) const {
    UploadPace pace;
    const bool is_whole = reader([&](const char* data, std::size_t size) {
      if (call.body.size() + size > most_bytes_) refuse_size();
      pace.note(size);
      call.body.append(data, size);
      return true;
    });
    if (!is_whole && pace.is_due()) UploadPace::refuse();
    if (!is_whole) throw Refusal(400, "the body is cut off");
    if (const std::string type = call.header(Listener::kBodyType); is_form(type))
      read_form(type, call);
  }

  std::shared_ptr<Ticket> admit(const Request& request, Lane lane, const Observer& observer) {
    constexpr std::uint64_t kSmallBytes = 500'000;
    if (lane == Lane::none) return nullptr;
    if (lane != Lane::prompts) return (lane == Lane::text ? text_queue_ : page_queue_).admit();
    const bool is_small = !request.has_header("Transfer-Encoding") &&
                          !request.has_header("Content-Encoding") &&
                          request.get_header_value<std::uint64_t>("Content-Length") <= kSmallBytes;
    return text_queue_.admit_patiently(is_small, observer);
  }

  Reply dispatch(const Request& request, const Route* route, const httplib::ContentReader* reader) {
    const auto header = [&](const char* name) { return request.get_header_value(name); };
    const auto length = request.get_header_value<std::uint64_t>("Content-Length");
    const bool has_body = length > 0 || request.has_header("Transfer-Encoding");
    if (!has_body) Listener::keep_connection();
    gate_.check_source(header("Host"), header("Origin"));
    if (route == nullptr) throw Refusal(404, "there is no such route. See /openapi.yaml.");
    if (!route->is_open) gate_.check_token(header("Authorization"), header("X-Api-Key"));
    if (length > most_bytes_) refuse_size();

    Call call{.id = request.path.substr(request.path.rfind('/') + 1),
              .header = header,
              .observer = {.is_cancelled = listener_.is_abandoned()}};
    // The place comes before the body, so that the queue bounds the memory.
    call.ticket = admit(request, route->lane, call.observer);
    for (const auto& [name, value] : request.params) call.fields.add(name, value);
    if (reader != nullptr && has_body) {
      read_body(*reader, call);
      Listener::keep_connection();
    }
    return route->answer(call);
  }

  void answer(const Request& request, Response& response, const httplib::ContentReader* reader) {
    const Route* route = route_of(request);
    // Nothing that the client chose is logged.
    const auto log = [this, route, start = Clock::now()](const std::string& end) {
      has_worked_ = true;
      log_(concat(route != nullptr ? route->method + " " + route->path : "unknown route", ": ", end,
                  " in ", (Clock::now() - start) / std::chrono::milliseconds(1), " ms"));
    };
    Reply reply;
    bool is_cancelled = false;
    try {
      reply = dispatch(request, route, reader);
    } catch (...) {
      const Failure failure = Failure::current();
      is_cancelled = failure.code == ErrorCode::interrupted;
      reply = {.body = jobs::dump(describe(failure, route ? route->dialect : Dialect::own)),
               .status = failure.status};
      if (failure.status == 429) reply.headers["Retry-After"] = "2";
      if (failure.status == 401) reply.headers["WWW-Authenticate"] = "Bearer";
    }
    response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    if (!listener_.keeps_connection()) response.set_header("Connection", "close");
    if (reply.stream) return stream(std::move(reply), log, response);
    response.set_header("Content-Type", reply.type);
    response.body = std::move(reply.body);
    log(is_cancelled ? "cancelled" : concat(reply.status));
  }

  static void stream(Reply reply, const Log& log, Response& response) {
    response.set_chunked_content_provider(
        reply.type, [produce = std::move(reply.stream), log](std::size_t, httplib::DataSink& sink) {
          try {
            produce([&](std::string_view part) {
              if (!sink.write(part.data(), part.size()))
                fail(ErrorCode::interrupted, "interrupted");
            });
          } catch (...) {
            log(Failure::current().code == ErrorCode::interrupted ? "cancelled" : "failed");
            return false;
          }
          sink.done();
          log("200");
          return true;
        });
  }

  const Log& log_;
  const std::size_t most_bytes_;
  const Gate gate_;
  Queue text_queue_, page_queue_;
  Service service_;
  std::vector<Route> routes_;
  std::atomic<bool> has_worked_ = false;
  Listener listener_;
};

}  // namespace

void serve(const jobs::Options& options, const Observer& observer, const Log& log) {
  Server(options, jobs::settings_of(jobs::kServe, options).server, log).run(observer);
}

}  // namespace hushpage::server
