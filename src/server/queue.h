#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>

#include "hushpage/progress.h"

namespace hushpage::server {

/// Lets a few jobs run and a few more wait, in the order in which they were ready.
class Queue {
 public:
  Queue(int workers, int waiting) : workers_(workers), places_(workers + waiting) {}

  /// Refuses with 429 if it is full.
  std::shared_ptr<class Ticket> admit();
  /// Never refuses. The places are there to bound memory, so a small request needs none, and any
  /// other waits for one. Throws if `observer` cancels first.
  std::shared_ptr<Ticket> admit_patiently(bool is_small, const Observer& observer);

 private:
  friend class Ticket;
  std::shared_ptr<Ticket> take_place();
  void wake_first() const;

  const int workers_, places_;
  std::mutex mutex_;
  std::condition_variable place_freed_;
  int admitted_ = 0, running_ = 0;
  std::list<Ticket*> waiting_;
};

class Ticket {
 public:
  Ticket(Queue& queue, bool has_place) : queue_(queue), has_place_(has_place) {}
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;
  ~Ticket();

  /// Throws if `observer` cancels first.
  void wait_for_turn(const Observer& observer);

 private:
  friend class Queue;

  Queue& queue_;
  const bool has_place_;
  bool is_running_ = false;
  std::condition_variable woken_;
};

}  // namespace hushpage::server
