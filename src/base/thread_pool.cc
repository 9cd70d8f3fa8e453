#include "base/thread_pool.h"

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "base/platform.h"

namespace hushpage {
namespace {

constexpr int kSpinsBeforeYield = 256;
constexpr int kSpinsBeforeSleep = 2048;

// Yielding costs an idle machine little, and lets the awaited thread run on a crowded one.
void wait_a_moment(int spins) {
  if (spins < kSpinsBeforeYield) {
    spin_pause();
  } else {
    std::this_thread::yield();
  }
}

std::size_t thread_count(int requested) {
  if (requested < 0 || requested > limits::kThreads) {
    fail(ErrorCode::usage, "the number of threads must be from 1 to ", limits::kThreads);
  }
  return requested > 0 ? requested : std::min(usable_cpus(), limits::kThreads);
}

}  // namespace

ThreadPool::ThreadPool(int threads) : shares_(thread_count(threads)) {
  try {
    for (std::size_t thread = 1; thread < size(); ++thread) {
      workers_.emplace_back([this, thread] { serve(thread); });
    }
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  stopping_ = true;
  round_ += 2;
  round_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::run(std::size_t tasks, const void* body, Call call) {
  if (tasks <= 1 || workers_.empty()) {
    for (std::size_t task = 0; task < tasks; ++task) call(body, task, 0);
    return;
  }
  body_ = body;
  call_ = call;
  for (std::size_t thread = 0; thread < size(); ++thread) {
    shares_[thread].next.store(tasks * thread / size(), std::memory_order_relaxed);
    shares_[thread].end = tasks * (thread + 1) / size();
  }
  ++round_;
  round_.notify_all();
  take_tasks(0);
  ++round_;
  for (int spins = 0; busy_workers_ != 0; spins = std::min(spins + 1, kSpinsBeforeYield)) {
    wait_a_moment(spins);
  }
}

void ThreadPool::serve(std::size_t thread) {
  std::uint32_t seen = 0;
  while (!stopping_) {
    for (int spins = 0; round_ == seen && spins < kSpinsBeforeSleep; ++spins) wait_a_moment(spins);
    round_.wait(seen);
    seen = round_;
    if (seen % 2 == 0) continue;
    // Signing in before the second look means that the caller either waits for us or has closed.
    ++busy_workers_;
    if (round_ == seen) take_tasks(thread);
    --busy_workers_;
  }
}

void ThreadPool::take_tasks(std::size_t thread) {
  for (std::size_t offset = 0; offset < size(); ++offset) {
    Share& share = shares_[(thread + offset) % size()];
    while (share.next.load(std::memory_order_relaxed) < share.end) {
      const std::size_t task = share.next.fetch_add(1, std::memory_order_relaxed);
      if (task < share.end) call_(body_, task, thread);
    }
  }
}

}  // namespace hushpage
