#include "sandbox/scope.h"

#include "base/observe.h"
#include "base/platform.h"
#include "hushpage/document.h"

namespace hushpage::sandbox {
namespace {

thread_local Scope* innermost = nullptr;

int checked(int page_seconds) {
  if (page_seconds < 1) fail(ErrorCode::usage, "a page's time limit must be a second or more");
  return page_seconds;
}

}  // namespace

bool is_on() { return environment("HUSHPAGE_SANDBOX") != "off"; }

Scope::Scope(Job job, const Observer* observer, std::optional<std::chrono::seconds> limit)
    : job_(std::move(job)),
      observer_(observer),
      limit_(limit),
      outer_(std::exchange(innermost, this)) {}

Scope::Scope(const Observer& observer, int page_seconds)
    : Scope({job().workers, checked(page_seconds)}, &observer, std::nullopt) {}

Scope::Scope(const Job& job, const Observer& observer)
    : Scope(job, &observer, std::chrono::seconds(job.page_seconds)) {}

Scope::Scope(Pages pages)
    : Scope(job(), innermost != nullptr ? innermost->observer_ : nullptr,
            std::chrono::seconds(job().page_seconds * pages.count)) {}

Scope::~Scope() { innermost = outer_; }

Scope::Job Scope::job() {
  return innermost != nullptr ? innermost->job_ : Job{std::make_shared<Pool>(), kPageTimeout};
}

bool Scope::is_timed() { return innermost != nullptr && innermost->limit_; }

void Scope::spend(Clock::duration time) {
  Scope& scope = *innermost;
  if (scope.observer_ != nullptr) stop_if_cancelled(*scope.observer_);
  scope.spent_ += time;
  if (scope.limit_ && scope.spent_ > *scope.limit_) {
    fail(ErrorCode::input, "reading it takes longer than the limit of ", scope.limit_->count(),
         " s, which --page-timeout sets");
  }
}

}  // namespace hushpage::sandbox
