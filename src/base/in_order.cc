#include "base/in_order.h"

#include <algorithm>

#include "base/platform.h"

namespace hushpage {
namespace {

std::mutex mutex;
std::size_t helpers_in_use = 0;

}  // namespace

HelperShare::HelperShare(std::size_t tasks, int threads) {
  if (tasks < 2) return;
  const auto most = static_cast<std::size_t>(threads > 0 ? threads : usable_cpus());
  const std::lock_guard lock(mutex);
  const std::size_t size = std::min(tasks, most - std::min(most, helpers_in_use));
  size_ = size > 1 ? size : 0;
  helpers_in_use += size_;
}

HelperShare::~HelperShare() {
  const std::lock_guard lock(mutex);
  helpers_in_use -= size_;
}

}  // namespace hushpage
