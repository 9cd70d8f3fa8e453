#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "ops/cpu/kernels.h"
#include "ops/ops.h"

namespace hushpage::cpu {

/// Grows a slab at a time, each holding one block of positions for every layer and head, so a
/// sequence takes the memory that it uses and nothing is ever copied.
class CpuCache final : public KvCache {
 public:
  CpuCache(const CacheShape& shape, bool is_fp16);

  /// Of the keys and values. Recurrent states are always FP32.
  bool is_fp16() const { return is_fp16_; }

  void roll_back(std::size_t sequence, std::size_t length) override;
  void share(std::size_t from, std::size_t to, std::size_t length) override;

  /// Makes room for new rows in one layer, and says where they go.
  std::vector<RowRun> append(const op::CachedAttention& attention,
                             std::span<const std::int32_t> sequences,
                             std::span<const std::int32_t> positions);

  std::vector<StateRun> histories(std::size_t layer, Shape taps,
                                  std::span<const std::int32_t> sequences);
  std::vector<StateRun> states(const op::GatedDelta& delta,
                               std::span<const std::int32_t> sequences);

  /// Takes a state through a run's rows, and writes their results.
  using Advance = std::function<void(Workspace&, const StateRun&, float* out)>;
  /// Call it before `advance`, whose result has that shape. A snapshot for each row would cost more
  /// than going back to the first and advancing again.
  void keep_way_back(Workspace& workspace, const StateRun& run, Shape result, Advance advance);
  /// Completes the roll-backs since the last pass.
  void catch_up(Workspace& workspace);

 private:
  struct WayBack {
    StateRun run;
    Buffer snapshot;
    Shape result;
    Advance advance;
  };
  struct Sequence {
    std::vector<Buffer> slabs;
    std::vector<std::size_t> layer_lengths;
    // Per layer, the state and then the convolution's history. Made at first use.
    Buffer recurrent;
    std::vector<WayBack> ways_back;
    std::size_t forgotten = 0;  // Rows that `recurrent` still holds.
  };
  Sequence& sequence_at(std::size_t index);
  std::vector<StateRun> recurrent_runs(std::size_t layer, std::size_t offset, std::size_t size,
                                       std::span<const std::int32_t> sequences);

  CacheShape shape_;
  bool is_fp16_;
  std::size_t layer_values_, slab_floats_;
  std::vector<Sequence> sequences_;
};

}  // namespace hushpage::cpu
