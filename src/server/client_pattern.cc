#include "server/client_pattern.h"

#include <unicode/regex.h>

#include "base/observe.h"
#include "text/unicode.h"

namespace hushpage::server {
namespace {

using Clock = std::chrono::steady_clock;

std::uint32_t icu_flags_of(const Setting& flags) {
  enum Python : std::uint8_t { ignore_case = 2, multiline = 8, dot_all = 16, verbose = 64 };
  const std::size_t given = flags ? flags.count() : ignore_case | multiline | dot_all;
  std::uint32_t own = UREGEX_UNIX_LINES;
  for (const auto& [python, icu] : {std::pair{ignore_case, UREGEX_CASE_INSENSITIVE},
                                    {multiline, UREGEX_MULTILINE},
                                    {dot_all, UREGEX_DOTALL},
                                    {verbose, UREGEX_COMMENTS}}) {
    if ((given & python) != 0) own |= icu;
  }
  return own;
}

struct Watch {
  const Observer& observer;
  Clock::time_point end;

  static UBool may_go_on(const void* context, std::int32_t) {
    const auto& watch = *static_cast<const Watch*>(context);
    return static_cast<UBool>(Clock::now() < watch.end && !is_cancelled(watch.observer));
  }
};

}  // namespace

struct ClientPattern::Compiled {
  std::unique_ptr<icu::RegexPattern> pattern;
};

ClientPattern::ClientPattern(const std::string& regex, const Setting& flags, Setting source)
    : source_(std::move(source)) {
  constexpr std::size_t kLongest = 200'000;
  if (regex.size() > kLongest) source_.reject(concat("is limited to ", kLongest, " bytes"));
  UErrorCode status = U_ZERO_ERROR;
  compiled_ = std::make_shared<Compiled>(
      Compiled{std::unique_ptr<icu::RegexPattern>(icu::RegexPattern::compile(
          icu::UnicodeString::fromUTF8(regex), icu_flags_of(flags), status))});
  if (U_FAILURE(status) != 0)
    source_.reject(concat("is not a regular expression that ICU takes: ", u_errorName(status)));
}

ClientPattern ClientPattern::of_terms(const Setting& terms, const Setting& flags) {
  std::string choices;
  for (const std::string& term : terms.texts()) {
    if (term.empty()) continue;
    choices += concat(choices.empty() ? "" : "|", R"(\Q)", replace_all(term, R"(\)", R"(\E\\\Q)"),
                      R"(\E)");
  }
  return {concat(R"((?<!\w)(?:)", choices, R"()(?!\w))"), flags, terms};
}

void ClientPattern::find(const std::string& text, SearchTime& time,
                         const std::function<void(std::size_t, std::size_t)>& take) const {
  const Clock::time_point began = Clock::now();
  const Watch watch{time.observer_, began + SearchTime::kLimit - time.spent_};
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::RegexMatcher> matcher(compiled_->pattern->matcher(units, status));
  if (!matcher) throw std::bad_alloc();
  matcher->setMatchCallback(Watch::may_go_on, &watch, status);

  std::int32_t counted_units = 0;
  std::size_t counted = 0;
  const auto code_points_before = [&](std::int32_t unit) {
    counted += static_cast<std::size_t>(units.countChar32(counted_units, unit - counted_units));
    counted_units = unit;
    return counted;
  };
  while (matcher->find(status) != 0) {
    const std::size_t start = code_points_before(matcher->start(status));
    const std::size_t end = code_points_before(matcher->end(status));
    if (start < end) take(start, end);
  }
  time.spent_ += Clock::now() - began;
  stop_if_cancelled(time.observer_);
  if (time.spent_ >= SearchTime::kLimit)
    source_.reject(concat("took too long: the limit is ", SearchTime::kLimit.count(), " seconds"));
  if (U_FAILURE(status) != 0) source_.reject(concat("could not be run: ", u_errorName(status)));
}

}  // namespace hushpage::server
