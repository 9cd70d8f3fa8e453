#include "hub/retries.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <regex>
#include <thread>

#include "base/observe.h"
#include "text/unicode.h"

namespace hushpage::hub {
namespace {

using namespace std::chrono_literals;

constexpr long kTimedOut = 408;
constexpr long kTooManyRequests = 429;
constexpr int kRetries = 5;
// A machine with no network should learn that soon.
constexpr int kRetriesWithoutAnswer = 2;
// The hub counts requests over five minutes.
constexpr std::chrono::seconds kLongestWait = 5min;
constexpr std::size_t kLongestMessage = 300;

// From `RateLimit: "api";r=0;t=55` or `Retry-After: 4`.
std::optional<std::chrono::seconds> wait_asked_for(const Response& response) {
  static const std::regex used_up(R"(r *= *0 *; *t *= *(\d{1,9}))");
  static const std::regex number(R"((\d{1,9}))");
  const std::string limit = response.header("ratelimit").substr(0, kLongestMessage);
  const std::string after = response.header("retry-after");
  std::smatch match;
  if ((response.status == kTooManyRequests && std::regex_search(limit, match, used_up)) ||
      std::regex_match(after, match, number))
    return std::chrono::seconds(std::stol(match[1]));
  return std::nullopt;
}

}  // namespace

void fail_request(const Response& response, const std::string& url) {
  if (!response.error.empty()) fail(ErrorCode::model, "cannot fetch ", url, ": ", response.error);
  std::string said = valid_utf8(response.header("x-error-message").substr(0, kLongestMessage));
  std::erase_if(said, [](unsigned char byte) { return byte < ' '; });
  const bool is_refused = response.status == 401 || response.status == 403;
  fail(ErrorCode::model, "cannot fetch ", url, ": HTTP ", response.status,
       said.empty() ? "" : concat(". The hub says: \"", said, "\""),
       is_refused ? ". The model does not exist, or is private or gated and needs a valid HF_TOKEN"
                  : "");
}

void wait_to_retry(const Response& response, const std::string& url, int failures,
                   const Observer& observer) {
  const bool may_pass = !response.error.empty() || response.status >= 500 ||
                        response.status == kTooManyRequests || response.status == kTimedOut;
  if (!may_pass || failures > (response.status == 0 ? kRetriesWithoutAnswer : kRetries))
    fail_request(response, url);
  std::chrono::milliseconds wait = failures == 0 ? 0ms : 250ms * (1 << failures);
  if (const auto asked = wait_asked_for(response)) {
    if (*asked > kLongestWait)
      fail(ErrorCode::model, "cannot fetch ", url, ": the hub asks to wait ", asked->count(), " s");
    wait = *asked + 250ms;
  }
  for (const auto end = std::chrono::steady_clock::now() + wait;
       std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(50ms))
    stop_if_cancelled(observer);
}

}  // namespace hushpage::hub
