#include "ops/cpu/cpu_cache.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/fail.h"

namespace hushpage::cpu {

CpuCache::CpuCache(const CacheShape& shape)
    : shape_(shape),
      layer_floats_(shape.heads.keys * block_floats(shape.heads.size)),
      sequences_(shape.sequences, {{}, std::vector<std::size_t>(shape.layers)}) {}

CpuCache::Sequence& CpuCache::sequence_at(std::size_t index) {
  if (index >= sequences_.size()) fail(ErrorCode::internal, "the cache has no sequence ", index);
  return sequences_[index];
}

void CpuCache::roll_back(std::size_t sequence, std::size_t length) {
  auto& [slabs, layer_lengths, recurrent] = sequence_at(sequence);
  if (length == 0) recurrent.reset();
  if (recurrent && length < layer_lengths.front())
    fail(ErrorCode::internal, "a recurrent state cannot be rewound");
  for (std::size_t& held : layer_lengths) held = std::min(held, length);
  slabs.resize(std::min(slabs.size(), divide_up(length, kBlockPositions)));
}

std::vector<StateRun> CpuCache::recurrent_runs(std::size_t layer, std::size_t offset,
                                               std::span<const std::int32_t> sequences) {
  if (layer >= shape_.recurrent_layers)
    fail(ErrorCode::internal, "the cache has no recurrent layer ", layer);
  constexpr std::size_t kAlignment = 16;
  const std::size_t floats =
      round_up(delta_state_floats(shape_.delta_heads) +
                   (shape_.convolution_taps - 1) * shape_.delta_heads.columns(),
               kAlignment);
  std::vector<StateRun> runs;
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    if (row == 0 || sequences[row] != sequences[row - 1]) {
      Buffer& memory = sequence_at(static_cast<std::size_t>(sequences[row])).recurrent;
      if (!memory) {
        memory = allocate_floats(shape_.recurrent_layers * floats);
        std::fill_n(memory.get(), shape_.recurrent_layers * floats, 0.0F);
      }
      runs.push_back({row, 0, memory.get() + layer * floats + offset});
    }
    ++runs.back().rows;
  }
  return runs;
}

std::vector<StateRun> CpuCache::histories(std::size_t layer, Shape taps,
                                          std::span<const std::int32_t> sequences) {
  if (taps != Shape{shape_.convolution_taps, shape_.delta_heads.columns()})
    fail(ErrorCode::internal, "short_convolution: ", taps, " does not fit the cache");
  return recurrent_runs(layer, delta_state_floats(shape_.delta_heads), sequences);
}

std::vector<StateRun> CpuCache::states(const op::GatedDelta& delta,
                                       std::span<const std::int32_t> sequences) {
  if (delta.heads != shape_.delta_heads)
    fail(ErrorCode::internal, "gated_delta: the heads do not fit the cache");
  return recurrent_runs(delta.layer, 0, sequences);
}

std::vector<RowRun> CpuCache::append(const op::CachedAttention& attention,
                                     std::span<const std::int32_t> sequences,
                                     std::span<const std::int32_t> positions) {
  if (attention.heads != shape_.heads || attention.layer >= shape_.layers) {
    fail(ErrorCode::internal, "cached_attention: layer ", attention.layer,
         " does not fit the cache");
  }
  std::vector<RowRun> runs;
  std::vector<bool> has_run(sequences_.size());
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    const auto index = static_cast<std::size_t>(sequences[row]);
    Sequence& sequence = sequence_at(index);
    std::size_t& length = sequence.layer_lengths[attention.layer];
    if (static_cast<std::size_t>(positions[row]) != length || length == shape_.positions) {
      fail(ErrorCode::internal, "cached_attention: position ", positions[row],
           " does not follow the ", length, " held, of at most ", shape_.positions);
    }
    if (row == 0 || sequences[row] != sequences[row - 1]) {
      if (has_run[index])
        fail(ErrorCode::internal, "cached_attention: sequence ", index, " is split");
      has_run[index] = true;
      runs.push_back({row, 0, length, {}, attention.layer * layer_floats_});
    }
    if (length++ == sequence.slabs.size() * kBlockPositions) {
      sequence.slabs.push_back(allocate_floats(shape_.layers * layer_floats_));
    }
    ++runs.back().rows;
    runs.back().slabs = sequence.slabs;
  }
  return runs;
}

}  // namespace hushpage::cpu
