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

const std::map<std::string, std::string> kEveryReply = {
    {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
};

class Server {
 public:
  Server(const jobs::Options& given, const jobs::ServerSettings& options, const Log& log)
      : log_(log),
        most_bytes_(static_cast<std::size_t>(options.body_megabytes) * 1'000'000),
        gate_(options),
        text_queue_(options.workers, options.queue),
        page_queue_(options.workers, options.queue),
        service_(given),
        listener_([this](const Request& request) { return answer(request); }) {
    for (std::vector<Route> routes :
         {asset_routes(), own_routes(service_), mask_routes(service_), docling_routes(service_),
          presidio_routes(service_), openai_routes(service_)})
      std::ranges::move(routes, std::back_inserter(routes_));
  }

  void run(const Observer& observer) {
    const jobs::ServerSettings& options = service_.settings;
    const int port = listener_.open(options.host, options.port);
    load_models(observer);
    auto listening = std::async(std::launch::async, [&] { listener_.listen(); });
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
             (!route.is_for_forms || is_form(request.header("Content-Type")));
    });
    return found == routes_.end() ? nullptr : &*found;
  }

  [[noreturn]] void refuse_size() const {
    throw Refusal(413, concat("a request is limited to ", service_.settings.body_megabytes, " MB"));
  }

  void read_body(const Request& request, Call& call) const {
    request.read_body([&](std::string_view part) {
      if (call.body.size() + part.size() > most_bytes_) refuse_size();
      call.body += part;
    });
    if (const std::string type = call.header("Content-Type"); is_form(type) && !call.body.empty())
      read_form(type, call);
  }

  static std::uint64_t length_of(const Request& request) {
    return std::strtoull(request.header("Content-Length").c_str(), nullptr, 10);
  }

  std::shared_ptr<Ticket> admit(const Request& request, Lane lane, const Observer& observer) {
    constexpr std::uint64_t kSmallBytes = 500'000;
    if (lane == Lane::none) return nullptr;
    if (lane != Lane::prompts) return (lane == Lane::text ? text_queue_ : page_queue_).admit();
    const bool is_small =
        request.header("Transfer-Encoding").empty() && length_of(request) <= kSmallBytes;
    return text_queue_.admit_patiently(is_small, observer);
  }

  Reply dispatch(const Request& request, const Route* route) {
    const auto& header = request.header;
    gate_.check_source(header("Host"), header("Origin"));
    if (route == nullptr) throw Refusal(404, "there is no such route. See /openapi.yaml.");
    if (!route->is_open) gate_.check_token(header("Authorization"), header("X-Api-Key"));
    if (length_of(request) > most_bytes_) refuse_size();
    if (const std::string coding = header("Content-Encoding");
        !coding.empty() && coding != "identity")
      throw Refusal(415, "a body cannot be compressed");

    Call call{.id = request.path.substr(request.path.rfind('/') + 1),
              .header = header,
              .observer = {.is_cancelled = request.is_abandoned}};
    // The place comes before the body, so that the queue bounds the memory.
    call.ticket = admit(request, route->lane, call.observer);
    for (const auto& [name, value] : request.query) call.fields.add(name, value);
    read_body(request, call);
    return route->answer(call);
  }

  Reply answer(const Request& request) {
    const Route* route = route_of(request);
    // Nothing that the client chose is logged.
    const auto log = [this, route, start = Clock::now()](const std::string& end) {
      has_worked_ = true;
      log_(concat(route != nullptr ? route->method + " " + route->path : "unknown route", ": ", end,
                  " in ", (Clock::now() - start) / std::chrono::milliseconds(1), " ms"));
    };
    Reply reply;
    try {
      reply = dispatch(request, route);
      if (!reply.stream) log(concat(reply.status));
    } catch (...) {
      const Failure failure = Failure::current();
      reply = {.body = jobs::dump(describe(failure, route ? route->dialect : Dialect::own)),
               .status = failure.status};
      if (failure.status == 429) reply.headers["Retry-After"] = "2";
      if (failure.status == 401) reply.headers["WWW-Authenticate"] = "Bearer";
      log(failure.code == ErrorCode::interrupted ? "cancelled" : concat(reply.status));
    }
    reply.headers.insert(kEveryReply.begin(), kEveryReply.end());
    if (reply.stream) reply.stream = std::bind_front(stream_and_log, std::move(reply.stream), log);
    return reply;
  }

  static void stream_and_log(const std::function<void(const Send&)>& produce, const Log& log,
                             const Send& send) {
    try {
      produce(send);
    } catch (...) {
      log(Failure::current().code == ErrorCode::interrupted ? "cancelled" : "failed");
      throw;
    }
    log("200");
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
