#include "ops/cpu/cpu_cache.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "base/fail.h"
#include "ops/integer_operands.h"

namespace hushpage::cpu {

CpuCache::CpuCache(const CacheShape& shape, bool is_fp16)
    : shape_(shape),
      is_fp16_(is_fp16),
      layer_values_(shape.heads.keys * block_floats(shape.heads.size)),
      slab_floats_(shape.layers * layer_values_ / (is_fp16 ? 2 : 1)),
      sequences_(shape.sequences, {{}, std::vector<std::size_t>(shape.layers)}) {}

CpuCache::Sequence& CpuCache::sequence_at(std::size_t index) {
  if (index >= sequences_.size()) fail(ErrorCode::internal, "the cache has no sequence ", index);
  return sequences_[index];
}

void CpuCache::roll_back(std::size_t sequence, std::size_t length) {
  auto& [slabs, layer_lengths, recurrent, ways_back, forgotten] = sequence_at(sequence);
  if (length == 0) {
    recurrent.reset();
    ways_back.clear();
    forgotten = 0;
  }
  if (recurrent && length < layer_lengths.front()) {
    forgotten += layer_lengths.front() - length;
    if (ways_back.empty() || forgotten >= ways_back.front().run.rows)
      fail(ErrorCode::internal, "a recurrent state cannot be rewound that far");
  }
  for (std::size_t& held : layer_lengths) held = std::min(held, length);
  slabs.resize(std::min(slabs.size(), divide_up(length, kBlockPositions)));
}

void CpuCache::share(std::size_t from, std::size_t to, std::size_t length) {
  const Sequence& source = sequence_at(from);
  Sequence& target = sequence_at(to);
  if (source.recurrent || !target.slabs.empty() || length > std::ranges::min(source.layer_lengths))
    fail(ErrorCode::internal, "sequence ", from, " cannot share ", length, " positions");
  std::ranges::fill(target.layer_lengths, length);
  target.slabs = source.slabs;
  target.slabs.resize(length / kBlockPositions);
  if (length % kBlockPositions == 0) return;
  target.slabs.push_back(allocate_floats(slab_floats_));
  std::memcpy(target.slabs.back().get(), source.slabs[length / kBlockPositions].get(),
              slab_floats_ * sizeof(float));
}

void CpuCache::keep_way_back(Workspace& workspace, const StateRun& run, Shape result,
                             Advance advance) {
  Buffer snapshot = workspace.buffers.take(run.state_floats);
  std::copy_n(run.state, run.state_floats, snapshot.get());
  sequence_at(run.sequence)
      .ways_back.push_back({run, std::move(snapshot), result, std::move(advance)});
}

void CpuCache::catch_up(Workspace& workspace) {
  for (Sequence& sequence : sequences_) {
    const std::size_t forgotten = std::exchange(sequence.forgotten, 0);
    for (WayBack& way : std::exchange(sequence.ways_back, {})) {
      if (forgotten == 0) break;
      std::copy_n(way.snapshot.get(), way.run.state_floats, way.run.state);
      way.run.rows -= forgotten;
      way.advance(workspace, way.run, workspace.buffers.take(way.result.size()).get());
    }
  }
}

std::vector<StateRun> CpuCache::recurrent_runs(std::size_t layer, std::size_t offset,
                                               std::size_t size,
                                               std::span<const std::int32_t> sequences) {
  constexpr std::size_t kAlignment = 16;
  const std::size_t floats =
      round_up(delta_state_floats(shape_.delta_heads) +
                   (shape_.convolution_taps - 1) * shape_.delta_heads.columns(),
               kAlignment);
  std::vector<StateRun> runs;
  for (const auto& [sequence, first_row, rows] : rows_by_sequence(sequences, shape_)) {
    Buffer& memory = sequences_[sequence].recurrent;
    if (!memory) {
      memory = allocate_floats(shape_.recurrent_layers * floats);
      std::fill_n(memory.get(), shape_.recurrent_layers * floats, 0.0F);
    }
    runs.push_back({first_row, rows, memory.get() + layer * floats + offset, size, sequence});
  }
  return runs;
}

std::vector<StateRun> CpuCache::histories(std::size_t layer, Shape taps,
                                          std::span<const std::int32_t> sequences) {
  check_fits(op::ShortConvolution{layer}, taps, shape_);
  return recurrent_runs(layer, delta_state_floats(shape_.delta_heads),
                        (taps.rows - 1) * taps.columns, sequences);
}

std::vector<StateRun> CpuCache::states(const op::GatedDelta& delta,
                                       std::span<const std::int32_t> sequences) {
  check_fits(delta, shape_);
  return recurrent_runs(delta.layer, 0, delta_state_floats(delta.heads), sequences);
}

std::vector<RowRun> CpuCache::append(const op::CachedAttention& attention,
                                     std::span<const std::int32_t> sequences,
                                     std::span<const std::int32_t> positions) {
  check_fits(attention, shape_);
  std::vector<RowRun> runs;
  for (const auto& [index, first_row, rows] : rows_by_sequence(sequences, shape_)) {
    Sequence& sequence = sequences_[index];
    std::size_t& length = sequence.layer_lengths[attention.layer];
    for (const std::int32_t position : positions.subspan(first_row, rows)) {
      check_position(position, length, shape_);
      if (length++ == sequence.slabs.size() * kBlockPositions)
        sequence.slabs.push_back(allocate_floats(slab_floats_));
    }
    runs.push_back(
        {first_row, rows, length - rows, sequence.slabs, attention.layer * layer_values_});
  }
  return runs;
}

}  // namespace hushpage::cpu
