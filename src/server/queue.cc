#include "server/queue.h"

#include "base/observe.h"
#include "server/http.h"

namespace hushpage::server {

std::shared_ptr<Ticket> Queue::admit() {
  const std::lock_guard lock(mutex_);
  if (admitted_ == places_) throw Refusal(429, "the queue is full. Try again later.");
  auto ticket = std::make_shared<Ticket>(*this);
  ++admitted_;
  return ticket;
}

Ticket::~Ticket() {
  const std::lock_guard lock(queue_.mutex_);
  queue_.waiting_.remove(this);
  --queue_.admitted_;
  if (is_running_) --queue_.running_;
  queue_.changed_.notify_all();
}

void Ticket::wait_for_turn(const Observer& observer) {
  std::unique_lock lock(queue_.mutex_);
  queue_.waiting_.push_back(this);
  const auto is_turn = [&] {
    return queue_.waiting_.front() == this && queue_.running_ < queue_.workers_;
  };
  while (!queue_.changed_.wait_for(lock, std::chrono::milliseconds(50), is_turn))
    stop_if_cancelled(observer);
  queue_.waiting_.pop_front();
  ++queue_.running_;
  is_running_ = true;
  queue_.changed_.notify_all();
}

}  // namespace hushpage::server
