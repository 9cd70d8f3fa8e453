#include "hub/http.h"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <exception>
#include <memory>

#include "base/observe.h"
#include "base/platform.h"
#include "text/unicode.h"

namespace hushpage::hub {
namespace {

constexpr long kConnectSeconds = 15;
constexpr long kStallSeconds = 120;

struct Transfer {
  const Request& request;
  const Observer& observer;
  CURL* curl;
  Response response;
  std::uint64_t received = 0;
  std::exception_ptr failure;
  bool has_stopped_at_link = false;

  long status() const {
    long code = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  // Exceptions must not unwind through libcurl.
  template <typename Work>
  bool succeeds(const Work& work) {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  }
};

std::size_t on_header(char* data, std::size_t, std::size_t size, Transfer* transfer) {
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) transfer->response.headers.erase("content-length");
  if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
    std::string name(line.substr(0, colon));
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    transfer->response.headers[name] = trim(line.substr(colon + 1));
  }
  // The hub's redirect says all about a large file, and its storage need not answer a HEAD.
  transfer->has_stopped_at_link = !transfer->request.on_body && trim(line).empty() &&
                                  transfer->response.headers.contains("x-linked-etag") &&
                                  transfer->status() / 100 == 3;
  return transfer->has_stopped_at_link ? 0 : size;
}

std::size_t on_body(char* data, std::size_t, std::size_t size, Transfer* transfer) {
  const long status = transfer->status();
  if (status != 200 && status != 206) return size;
  // A server that ignores the range answers 200, and starts from the beginning.
  const std::uint64_t offset =
      (status == 206 ? transfer->request.first_byte : 0) + transfer->received;
  transfer->received += size;
  return transfer->succeeds([&] { transfer->request.on_body(offset, {data, size}); }) ? size : 0;
}

int on_tick(Transfer* transfer, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return transfer->succeeds([&] { stop_if_cancelled(transfer->observer); }) ? 0 : 1;
}

// The wheel's libcurl is Debian's, and other systems keep their certificates elsewhere.
std::optional<std::string> certificates_for(CURL* curl) {
  if (auto chosen = environment("SSL_CERT_FILE")) return chosen;
  char* own = nullptr;
  curl_easy_getinfo(curl, CURLINFO_CAINFO, &own);
  if (own == nullptr || access(own, R_OK) == 0) return std::nullopt;
  for (const char* bundle :
       {"/etc/pki/tls/certs/ca-bundle.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (access(bundle, R_OK) == 0) return bundle;
  }
  return std::nullopt;
}

}  // namespace

Response send(const Request& request, const Observer& observer) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(),
                                                                   curl_easy_cleanup);
  if (!handle) fail(ErrorCode::internal, "libcurl cannot start");
  CURL* curl = handle.get();
  Transfer transfer{request, observer, curl};

  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "hushpage");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kStallSeconds);
  curl_easy_setopt(curl, CURLOPT_NOBODY, request.on_body ? 0L : 1L);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_tick);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (request.first_byte > 0)
    curl_easy_setopt(curl, CURLOPT_RANGE, concat(request.first_byte, "-").c_str());
  if (const auto bundle = certificates_for(curl))
    curl_easy_setopt(curl, CURLOPT_CAINFO, bundle->c_str());
  if (!request.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
  }

  const CURLcode result = curl_easy_perform(curl);
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  transfer.response.status = transfer.status();
  if (result != CURLE_OK && !transfer.has_stopped_at_link)
    transfer.response.error = curl_easy_strerror(result);
  return transfer.response;
}

}  // namespace hushpage::hub
