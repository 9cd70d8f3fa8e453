#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/observe.h"

namespace hushpage {

/// A share of the threads that all jobs of a process may use beside their own, so that a busy
/// server does not hold a page for each CPU for each request.
class HelperShare {
 public:
  /// `threads` is 0 for every CPU. It may get none.
  HelperShare(std::size_t tasks, int threads);
  HelperShare(const HelperShare&) = delete;
  HelperShare& operator=(const HelperShare&) = delete;
  ~HelperShare();
  std::size_t size() const { return size_; }

 private:
  std::size_t size_ = 0;
};

/// Does `count` tasks on several threads, a few ahead of the one whose result is taken. Their
/// progress and errors reach the caller's thread with their results.
template <typename Result>
class InOrder {
 public:
  using Work = std::function<Result(std::size_t index, const Observer&)>;

  /// `lead` is how many results may wait for each thread. With more, a slow task holds up fewer.
  InOrder(std::size_t count, int threads, const Observer& observer, Work work, std::size_t lead = 2)
      : count_(count),
        lead_(lead),
        observer_(observer),
        work_(std::move(work)),
        share_(count, threads) {
    try {
      while (helpers_.size() < share_.size()) helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer will do.
    }
  }
  InOrder(const InOrder&) = delete;
  InOrder& operator=(const InOrder&) = delete;
  ~InOrder() {
    change([&] { is_abandoned_ = true; });
    for (std::thread& helper : helpers_) helper.join();
  }

  Result next() {
    if (helpers_.empty()) return work_(taken_++, observer_);
    while (true) {
      stop_if_cancelled(observer_);
      std::unique_lock lock(mutex_);
      Task& waited = tasks_[taken_];
      changed_.wait_for(lock, std::chrono::milliseconds(50),
                        [&] { return waited.result || waited.error; });
      Task task = std::exchange(waited, {});
      if (task.result || task.error) tasks_.erase(taken_++);
      lock.unlock();
      changed_.notify_all();
      for (auto& [progress, name] : task.progress)
        notify(observer_, {progress.stage, progress.done, progress.total, name});
      if (task.error) std::rethrow_exception(task.error);
      if (task.result) return std::move(*task.result);
    }
  }

 private:
  struct Task {
    std::vector<std::pair<Progress, std::string>> progress;  // With its own copy of the name.
    std::optional<Result> result;
    std::exception_ptr error;
  };

  void change(const std::function<void()>& work) {
    const std::lock_guard lock(mutex_);
    work();
    changed_.notify_all();
  }

  std::optional<std::size_t> claim() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_abandoned_ || begun_ < taken_ + lead_ * share_.size(); });
    return is_abandoned_ || begun_ == count_ ? std::nullopt : std::optional(begun_++);
  }

  void help() {
    while (const std::optional<std::size_t> index = claim()) {
      const Observer own{[&](const Progress& progress) {
                           const std::lock_guard lock(mutex_);
                           tasks_[*index].progress.emplace_back(progress, progress.name);
                         },
                         [&] {
                           const std::lock_guard lock(mutex_);
                           return is_abandoned_;
                         }};
      try {
        Result result = work_(*index, own);
        change([&] { tasks_[*index].result = std::move(result); });
      } catch (...) {
        change([&] { tasks_[*index].error = std::current_exception(); });
      }
    }
  }

  const std::size_t count_, lead_;
  const Observer& observer_;
  const Work work_;
  const HelperShare share_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::size_t, Task> tasks_;
  std::size_t begun_ = 0, taken_ = 0;
  bool is_abandoned_ = false;
  std::vector<std::thread> helpers_;
};

}  // namespace hushpage
