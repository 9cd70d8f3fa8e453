#pragma once

// Parsers are called from deep within a job. What their workers need to know of that job, they get
// from the innermost Scope of the calling thread.

#include <chrono>
#include <memory>
#include <optional>

#include "hushpage/progress.h"
#include "sandbox/pool.h"

namespace hushpage::sandbox {

/// False if HUSHPAGE_SANDBOX is "off": files are then read in this process.
bool is_on();

class Scope {
 public:
  using Clock = std::chrono::steady_clock;
  /// What a job hands to the threads that help it.
  struct Job {
    std::shared_ptr<Pool> workers;
    int page_seconds = 0;
  };
  struct Pages {
    std::uint64_t count;
  };

  /// A job, which `observer` can cancel. Its workers see no other job's files, but a job within a
  /// job is part of that. `observer` must outlive it.
  Scope(const Observer& observer, int page_seconds);
  /// One page of `job`, on any thread. All its waiting for workers counts towards one limit.
  Scope(const Job& job, const Observer& observer);
  /// The same for so many pages of this thread's job.
  explicit Scope(Pages pages);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  /// Outside any Scope, a job of its own with the default limit.
  static Job job();

  // For Worker.
  static bool is_timed();
  /// Throws if the job is cancelled, or the time is up.
  static void spend(Clock::duration time);

 private:
  Scope(Job job, const Observer* observer, std::optional<std::chrono::seconds> limit);

  Job job_;
  const Observer* observer_;
  std::optional<std::chrono::seconds> limit_;
  Clock::duration spent_{};
  Scope* outer_;
};

/// A worker of this thread's job.
class JobWorker {
 public:
  explicit JobWorker(const Role& role) : lease_(*workers_, role) {}
  Worker* operator->() const { return lease_.operator->(); }

 private:
  std::shared_ptr<Pool> workers_ = Scope::job().workers;
  Pool::Lease lease_;
};

}  // namespace hushpage::sandbox
