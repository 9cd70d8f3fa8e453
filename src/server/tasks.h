#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "server/http.h"

namespace hushpage::server {

/// Jobs that go on after their request, and their results until those expire.
class Tasks {
 public:
  struct Outcome {
    Reply reply;
    std::string problem;  ///< If it failed.
  };
  struct Status {
    const char* type = "";  ///< Such as "convert".
    bool has_started = false;
    std::shared_ptr<const Outcome> outcome;  ///< Once it has ended.
  };
  using Work = std::function<Outcome(const Observer&)>;

  explicit Tasks(std::chrono::seconds lifetime) : lifetime_(lifetime) {}
  /// Cancels those that run.
  ~Tasks();

  /// Gives its id. Refuses with 429 while too many results are held.
  std::string start(const char* type, std::shared_ptr<Ticket> ticket, Work work);
  /// Waits up to `patience` for its end. Nothing if there is no such task, or no longer.
  std::optional<Status> find(const std::string& id, std::chrono::duration<double> patience = {},
                             const Observer& observer = {});
  /// Drops the old results, and cancels the tasks that nobody has asked about for far longer.
  void expire();

 private:
  using Clock = std::chrono::steady_clock;
  struct Task {
    Status status;
    Clock::time_point touched = Clock::now();
    std::atomic<bool> is_cancelled = false;
    std::thread thread;
  };
  void run(Task& task, std::shared_ptr<Ticket> ticket, Work work);

  const std::chrono::seconds lifetime_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::map<std::string, Task> tasks_;
};

}  // namespace hushpage::server
