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

 private:
  friend class Ticket;

  const int workers_, places_;
  std::mutex mutex_;
  std::condition_variable changed_;
  int admitted_ = 0, running_ = 0;
  std::list<const Ticket*> waiting_;
};

class Ticket {
 public:
  explicit Ticket(Queue& queue) : queue_(queue) {}
  Ticket(const Ticket&) = delete;
  Ticket& operator=(const Ticket&) = delete;
  ~Ticket();

  /// Throws if `observer` cancels first.
  void wait_for_turn(const Observer& observer);

 private:
  Queue& queue_;
  bool is_running_ = false;
};

}  // namespace hushpage::server
