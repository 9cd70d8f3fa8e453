#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ops/cpu/kernels.h"
#include "ops/ops.h"

namespace hushpage::cpu {

/// Grows a slab at a time, each holding one block of positions for every layer and head, so a
/// sequence takes the memory that it uses and nothing is ever copied.
class CpuCache final : public KvCache {
 public:
  explicit CpuCache(const CacheShape& shape);

  void roll_back(std::size_t sequence, std::size_t length) override;

  /// Makes room for new rows in one layer, and says where they go.
  std::vector<RowRun> append(const op::CachedAttention& attention,
                             std::span<const std::int32_t> sequences,
                             std::span<const std::int32_t> positions);

 private:
  struct Sequence {
    std::vector<Buffer> slabs;
    std::vector<std::size_t> layer_lengths;
  };
  Sequence& sequence_at(std::size_t index);

  CacheShape shape_;
  std::size_t layer_floats_;
  std::vector<Sequence> sequences_;
};

}  // namespace hushpage::cpu
