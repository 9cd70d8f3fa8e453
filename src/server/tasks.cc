#include "server/tasks.h"

#include <algorithm>

#include "base/digest.h"
#include "base/observe.h"
#include "base/secrets.h"
#include "server/queue.h"

namespace hushpage::server {

Tasks::~Tasks() {
  for (auto& [id, task] : tasks_) task.is_cancelled = true;
  for (auto& [id, task] : tasks_) {
    if (task.thread.joinable()) task.thread.join();
  }
}

std::string Tasks::start(const char* type, std::shared_ptr<Ticket> ticket, Work work) {
  constexpr std::size_t kMostTasks = 10'000;
  constexpr std::size_t kMostBytes = std::size_t{512} << 20;
  const std::lock_guard lock(mutex_);
  std::size_t bytes = 0;
  for (const auto& [id, task] : tasks_)
    bytes += task.status.outcome ? task.status.outcome->reply.body.size() : 0;
  if (tasks_.size() >= kMostTasks || bytes > kMostBytes)
    throw Refusal(429, "too many results are held. Try again when some have expired.");
  std::string id = sha256(random_bytes(32)).substr(0, 32);
  Task& task = tasks_[id];
  task.status.type = type;
  task.thread = std::thread(&Tasks::run, this, std::ref(task), std::move(ticket), std::move(work));
  return id;
}

void Tasks::run(Task& task, std::shared_ptr<Ticket> ticket, Work work) {
  const Observer observer{.is_cancelled = [&] { return task.is_cancelled.load(); }};
  Outcome outcome;
  try {
    ticket->wait_for_turn(observer);
    std::unique_lock lock(mutex_);
    task.status.has_started = true;
    lock.unlock();
    outcome = work(observer);
  } catch (...) {
    const Failure failure = Failure::current();
    outcome = {{.body = jobs::dump(describe(failure, Dialect::own)), .status = failure.status},
               failure.message};
  }
  work = nullptr;
  ticket.reset();
  const std::lock_guard lock(mutex_);
  task.status.outcome = std::make_shared<Outcome>(std::move(outcome));
  task.touched = Clock::now();
  ended_.notify_all();
}

std::optional<Tasks::Status> Tasks::find(const std::string& id,
                                         std::chrono::duration<double> patience,
                                         const Observer& observer) {
  const auto end = Clock::now() + patience;
  for (std::unique_lock lock(mutex_);; ended_.wait_for(lock, std::chrono::milliseconds(100))) {
    const auto found = tasks_.find(id);
    if (found == tasks_.end()) return std::nullopt;
    Task& task = found->second;
    if (!task.status.outcome) task.touched = Clock::now();
    if (task.status.outcome || Clock::now() >= end || is_cancelled(observer)) return task.status;
  }
}

void Tasks::expire() {
  // A client that hands in many files may ask about each only when it expects the result.
  const auto longest_silence = 12 * lifetime_;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (auto& [id, task] : tasks_) {
    if (task.status.outcome && task.thread.joinable()) task.thread.join();
    if (now - task.touched > longest_silence) task.is_cancelled = true;
  }
  std::erase_if(tasks_, [&](const auto& entry) {
    return !entry.second.thread.joinable() && now - entry.second.touched > lifetime_;
  });
}

}  // namespace hushpage::server
