#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "hushpage/progress.h"

namespace hushpage {

/// Joins the work that several threads have for one model. One batch runs at a time, on the thread
/// that has waited longest, and takes along all that fits. Nobody waits for a batch to fill.
class Batcher {
 public:
  /// One caller's part in a batch.
  class Seat {
   public:
    template <typename Share>
    Share& share() const {
      return *static_cast<Share*>(share_);
    }
    /// Its caller has cancelled, and will get no result.
    bool is_abandoned() const { return is_abandoned_; }
    /// Calls `event` on its caller's thread.
    void post(std::function<void()> event);

   private:
    friend class Batcher;
    enum class State { waiting, running, done };
    Seat(Batcher& batcher, void* share, std::string kind, std::size_t size,
         const Observer& observer)
        : batcher_(batcher),
          share_(share),
          kind_(std::move(kind)),
          size_(size),
          observer_(observer) {}

    Batcher& batcher_;
    void* share_;
    std::string kind_;
    std::size_t size_;
    const Observer& observer_;
    State state_ = State::waiting;
    bool is_shared_ = false, must_go_alone_ = false;
    std::atomic<bool> is_abandoned_ = false;
    std::vector<std::function<void()>> events_;
    std::exception_ptr error_, observer_error_;
  };

  using Work = std::function<void(std::span<Seat* const> seats, const Observer& observer)>;

  /// Returns when some caller's `work` has done `share`. Shares of one `kind` are joined while
  /// their sizes stay within `capacity`. If a batch fails, each is done again alone, so that an
  /// error reaches only the caller whose it is.
  void run(void* share, std::string kind, std::size_t size, std::size_t capacity,
           const Observer& observer, const Work& work);

 private:
  std::vector<Seat*> take_batch(std::size_t capacity);
  void lead(std::span<Seat* const> seats, const Work& work);
  void attend(Seat& seat);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Seat*> waiting_;
  bool is_busy_ = false;
};

}  // namespace hushpage
