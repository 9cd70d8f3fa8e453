#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace hushpage::cpu {

using Buffer = std::shared_ptr<float>;

/// Aligned for any vector, and not initialised.
Buffer allocate_floats(std::size_t count);

/// Hands out buffers and takes them back, so that a pass after the first touches no new memory.
/// A buffer may outlive the pool, and may be dropped on any thread.
class BufferPool {
 public:
  Buffer take(std::size_t floats);
  /// Frees the buffers that are not in use.
  void trim();

 private:
  struct Idle {
    std::mutex mutex;
    std::map<std::size_t, std::vector<Buffer>> by_capacity;
  };
  std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

}  // namespace hushpage::cpu
