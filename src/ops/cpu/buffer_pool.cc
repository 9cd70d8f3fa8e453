#include "ops/cpu/buffer_pool.h"

#include <bit>
#include <new>

#include "base/platform.h"

namespace hushpage::cpu {

Buffer allocate_floats(std::size_t count) {
  // Huge pages spare the TLB, and lay a panel evenly over the physically indexed L2.
  constexpr std::size_t kMapFromBytes = std::size_t{1} << 20;
  constexpr auto kAlignment = std::align_val_t{64};
  const std::size_t bytes = count * sizeof(float);
  if (bytes >= kMapFromBytes) {
    return {static_cast<float*>(map_memory(bytes)),
            [bytes](float* at) { unmap_memory(at, bytes); }};
  }
  return {static_cast<float*>(operator new(bytes, kAlignment)),
          [](float* at) { operator delete(at, kAlignment); }};
}

Buffer BufferPool::take(std::size_t floats) {
  // The unused end of a large buffer is never touched, so it takes no memory.
  const std::size_t capacity = std::bit_ceil(floats);
  Buffer buffer;
  {
    const std::lock_guard lock(idle_->mutex);
    if (std::vector<Buffer>& stack = idle_->by_capacity[capacity]; !stack.empty()) {
      buffer = std::move(stack.back());
      stack.pop_back();
    }
  }
  if (!buffer) buffer = allocate_floats(capacity);
  float* data = buffer.get();
  return {data, [idle = idle_, buffer = std::move(buffer), capacity](float*) mutable {
            const std::lock_guard lock(idle->mutex);
            idle->by_capacity[capacity].push_back(std::move(buffer));
          }};
}

void BufferPool::trim() {
  const std::lock_guard lock(idle_->mutex);
  idle_->by_capacity.clear();
}

}  // namespace hushpage::cpu
