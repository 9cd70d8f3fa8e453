#include "sandbox/pool.h"

#include <algorithm>

namespace hushpage::sandbox {

std::unique_ptr<Worker> Pool::take(const Role& role) {
  const auto take_idle = [&]() -> std::unique_ptr<Worker> {
    const std::lock_guard lock(mutex_);
    // The one that worked last most likely has the file open.
    const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                    [&](const auto& worker) { return worker->role() == role; });
    if (found == idle_.rend()) return nullptr;
    std::unique_ptr<Worker> worker = std::move(*found);
    idle_.erase(std::next(found).base());
    return worker;
  };
  while (std::unique_ptr<Worker> worker = take_idle()) {
    if (worker->is_ready()) return worker;
  }
  return std::make_unique<Worker>(role);
}

void Pool::give_back(std::unique_ptr<Worker> worker) {
  if (!worker->is_ready()) return;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(worker));
}

}  // namespace hushpage::sandbox
