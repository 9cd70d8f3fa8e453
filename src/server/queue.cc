#include "server/queue.h"

#include "base/observe.h"
#include "server/http.h"

namespace hushpage::server {
namespace {

// How soon a request that waits notices that its client has gone.
constexpr std::chrono::milliseconds kPatience{200};

}  // namespace

std::shared_ptr<Ticket> Queue::take_place() {
  auto ticket = std::make_shared<Ticket>(*this, true);
  ++admitted_;
  return ticket;
}

std::shared_ptr<Ticket> Queue::admit() {
  const std::lock_guard lock(mutex_);
  if (admitted_ == places_) throw Refusal(429, "the queue is full. Try again later.");
  return take_place();
}

std::shared_ptr<Ticket> Queue::admit_patiently(bool is_small, const Observer& observer) {
  if (is_small) return std::make_shared<Ticket>(*this, false);
  std::unique_lock lock(mutex_);
  while (!place_freed_.wait_for(lock, kPatience, [&] { return admitted_ < places_; }))
    stop_if_cancelled(observer);
  return take_place();
}

void Queue::wake_first() const {
  if (!waiting_.empty()) waiting_.front()->woken_.notify_one();
}

Ticket::~Ticket() {
  const std::lock_guard lock(queue_.mutex_);
  queue_.waiting_.remove(this);
  if (has_place_) --queue_.admitted_;
  if (is_running_) --queue_.running_;
  queue_.place_freed_.notify_one();
  queue_.wake_first();
}

void Ticket::wait_for_turn(const Observer& observer) {
  std::unique_lock lock(queue_.mutex_);
  queue_.waiting_.push_back(this);
  const auto is_turn = [&] {
    return queue_.waiting_.front() == this && queue_.running_ < queue_.workers_;
  };
  while (!woken_.wait_for(lock, kPatience, is_turn)) stop_if_cancelled(observer);
  queue_.waiting_.pop_front();
  ++queue_.running_;
  is_running_ = true;
  queue_.wake_first();
}

}  // namespace hushpage::server
