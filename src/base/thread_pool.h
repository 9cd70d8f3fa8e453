#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <thread>
#include <vector>

namespace hushpage {

/// Runs the tasks of one loop at a time, on the calling thread and `size() - 1` others.
///
/// A decoder step is some 250 loops of 20 microseconds each, so idle workers spin briefly before
/// they sleep. The caller never waits for a worker that has not started, which keeps a busy machine
/// from stalling every loop.
class ThreadPool {
 public:
  /// With 0, one thread per usable CPU.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  std::size_t size() const { return shares_.size(); }

  /// Calls `body(task, thread)` for each task below `tasks`. A thread takes a contiguous share in
  /// rising order, so that its reads are sequential, and then helps the others.
  /// `body` must not throw or call `run`.
  template <typename Body>
  void run(std::size_t tasks, const Body& body) {
    run(tasks, &body, [](const void* erased, std::size_t task, std::size_t thread) {
      (*static_cast<const Body*>(erased))(task, thread);
    });
  }

 private:
  using Call = void (*)(const void* body, std::size_t task, std::size_t thread);
  static constexpr std::size_t kCacheLine = 64;

  struct alignas(kCacheLine) Share {
    std::atomic<std::size_t> next = 0;
    std::size_t end = 0;
  };

  void run(std::size_t tasks, const void* body, Call call);
  void serve(std::size_t thread);
  void take_tasks(std::size_t thread);
  void stop();

  std::vector<Share> shares_;
  std::vector<std::thread> workers_;
  const void* body_ = nullptr;
  Call call_ = nullptr;
  std::atomic<std::uint32_t> round_ = 0;  // Odd while a loop is open.
  std::atomic<int> busy_workers_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace hushpage
