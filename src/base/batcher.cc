#include "base/batcher.h"

#include <algorithm>
#include <utility>

#include "base/observe.h"

namespace hushpage {

void Batcher::Seat::post(std::function<void()> event) {
  if (!is_shared_) return event();
  const std::lock_guard lock(batcher_.mutex_);
  events_.push_back(std::move(event));
}

// On the seat's own thread. It must not throw, since a running batch may refer to the seat.
void Batcher::attend(Seat& seat) {
  std::unique_lock lock(mutex_);
  const std::vector<std::function<void()>> events = std::exchange(seat.events_, {});
  lock.unlock();
  if (seat.is_abandoned_) return;
  try {
    for (const auto& event : events) event();
    stop_if_cancelled(seat.observer_);
  } catch (...) {
    seat.observer_error_ = std::current_exception();
    seat.is_abandoned_ = true;
  }
}

std::vector<Batcher::Seat*> Batcher::take_batch(std::size_t capacity) {
  std::vector<Seat*> seats;
  const Seat& first = *waiting_.front();
  std::size_t size = 0;
  for (Seat* seat : waiting_) {
    const bool fits = seat->kind_ == first.kind_ && size + seat->size_ <= capacity &&
                      !seat->must_go_alone_ && !first.must_go_alone_;
    if (seat != &first && !fits) continue;
    size += seat->size_;
    seats.push_back(seat);
  }
  for (Seat* seat : seats) {
    waiting_.remove(seat);
    seat->state_ = Seat::State::running;
    seat->is_shared_ = seats.size() > 1;
  }
  return seats;
}

void Batcher::lead(std::span<Seat* const> seats, const Work& work) {
  Seat& own = *seats.front();
  const Observer everyone{[&](const Progress& progress) {
                            for (Seat* seat : seats)
                              seat->post([seat, progress] { notify(seat->observer_, progress); });
                          },
                          [&] {
                            attend(own);
                            return std::ranges::all_of(seats, &Seat::is_abandoned);
                          }};
  std::exception_ptr error;
  try {
    work(seats, own.is_shared_ ? everyone : own.observer_);
  } catch (...) {
    error = std::current_exception();
  }
  const std::lock_guard lock(mutex_);
  const bool must_repeat = error && own.is_shared_;
  for (Seat* seat : seats) {
    seat->state_ = must_repeat ? Seat::State::waiting : Seat::State::done;
    seat->must_go_alone_ = must_repeat;
    if (!must_repeat) seat->error_ = error;
  }
  if (must_repeat) waiting_.insert(waiting_.begin(), seats.begin(), seats.end());
  is_busy_ = false;
  changed_.notify_all();
}

void Batcher::run(void* share, std::string kind, std::size_t size, std::size_t capacity,
                  const Observer& observer, const Work& work) {
  constexpr auto kAttentionInterval = std::chrono::milliseconds(20);
  Seat seat(*this, share, std::move(kind), size, observer);
  std::unique_lock lock(mutex_);
  waiting_.push_back(&seat);
  while (seat.state_ != Seat::State::done) {
    if (seat.state_ == Seat::State::waiting && seat.is_abandoned_) {
      waiting_.remove(&seat);
      changed_.notify_all();
      break;
    }
    if (!is_busy_ && waiting_.front() == &seat) {
      is_busy_ = true;
      const std::vector<Seat*> seats = take_batch(capacity);
      lock.unlock();
      lead(seats, work);
    } else {
      changed_.wait_for(lock, kAttentionInterval);
      lock.unlock();
      attend(seat);
    }
    lock.lock();
  }
  lock.unlock();
  if (seat.is_shared_) attend(seat);
  if (seat.observer_error_) std::rethrow_exception(seat.observer_error_);
  if (seat.error_) std::rethrow_exception(seat.error_);
}

}  // namespace hushpage
