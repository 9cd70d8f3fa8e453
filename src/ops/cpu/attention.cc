// Tiled attention. Each block of 256 keys gives a query a partial result, and partials are merged
// in the order of their blocks. One thread may walk all the blocks (many queries) or the blocks may
// be spread over the threads (a decoder step): the bits are the same.

#include <algorithm>
#include <cmath>

#include <vector>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/position_scores-inl.h"
#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

// A block holds its keys as panels of positions, then its values as panels of dimensions.
std::size_t block_floats(std::size_t head_size) {
  return kBlockPositions * (head_size + round_up(head_size, kPanelWidth));
}

namespace {

using Half = hwy::float16_t;

// This many queries use a block while it is in L2.
constexpr std::size_t kBatchQueries = 22 * kTileRows;

// Queries of one run that share a key head, numbered row by row and then by query head.
struct Batch {
  const RowRun* run;
  std::size_t head;
  std::size_t first, count;
};

// A partial result is the weighted sum of values, the largest score, and the sum of the weights.
class Attender {
 public:
  explicit Attender(const AttentionTask& task)
      : task_(task),
        size_(task.heads.size),
        group_(task.heads.queries / task.heads.keys),
        padded_size_(round_up(size_, kPanelWidth)),
        to_exponent_(static_cast<float>(
            std::numbers::log2e / std::sqrt(size_ * (task.positions.buckets.empty() ? 1 : 3)))) {}

  std::size_t group() const { return group_; }
  std::size_t partial_floats() const { return padded_size_ + kCacheLine / sizeof(float); }
  std::size_t blocks(const Batch& batch) const {
    return divide_up(visible(batch, batch.count - 1), kBlockPositions);
  }

  // Stores the run's rows that fall into the panel of positions that starts at `panel`.
  void store(const RowRun& run, std::size_t panel) const {
    const std::size_t stride = task_.heads.keys * size_;
    const std::size_t position = std::max(panel, run.first_position);
    const std::size_t count =
        std::min(panel + kPanelWidth, run.first_position + run.rows) - position;
    const std::size_t slot = position % kBlockPositions;
    const std::size_t lane = position - panel;
    for (std::size_t head = 0; head < task_.heads.keys; ++head) {
      const std::size_t source =
          (run.first_row + position - run.first_position) * stride + head * size_;
      if (task_.has_fp16_slabs) {
        Half* block = block_at<Half>(run, head, position / kBlockPositions);
        for (std::size_t i = 0; i < count; ++i) store_rounded(source + i * stride, slot + i, block);
        continue;
      }
      auto* block = block_at<float>(run, head, position / kBlockPositions);
      // Unused lanes are multiplied too, and must not hold slow subnormals.
      float* keys = block + (slot - lane) * size_;
      if (lane == 0 && count < kPanelWidth) std::fill_n(keys, kPanelWidth * size_, 0.0F);
      pack_columns<float>(reinterpret_cast<const std::byte*>(task_.keys + source),
                          stride * sizeof(float), count, size_, keys + lane);
      for (std::size_t i = 0; i < count; ++i) {
        store_value(task_.values + source + i * stride,
                    block + kBlockPositions * size_ + (slot + i) * kPanelWidth);
      }
    }
  }

  // For `open_block`.
  std::size_t scratch_floats() const { return task_.has_fp16_slabs ? block_floats(size_) : 0; }

  // The block in FP32. Widening what a batch sees of it costs as much as two more queries.
  const float* open_block(const Batch& batch, std::size_t index, float* scratch) const {
    if (!task_.has_fp16_slabs) return block_at<float>(*batch.run, batch.head, index);
    const Half* block = block_at<Half>(*batch.run, batch.head, index);
    const std::size_t keys =
        std::min(visible(batch, batch.count - 1) - index * kBlockPositions, kBlockPositions);
    const auto widen = [&](std::size_t first, std::size_t count) HWY_ATTR {
      for (std::size_t i = first; i < first + count; i += kLanes) {
        const auto* from = reinterpret_cast<const std::byte*>(block + i);
        hn::Store(load_widened<Half>(kFloats, from), kFloats, scratch + i);
      }
    };
    widen(0, round_up(keys, kPanelWidth) * size_);
    for (std::size_t dimension = 0; dimension < size_; dimension += kPanelWidth)
      widen((size_ + dimension) * kBlockPositions, keys * kPanelWidth);
    return scratch;
  }

  void copy_queries(const Batch& batch, float* queries) const {
    for (std::size_t i = 0; i < batch.count; ++i) {
      std::copy_n(task_.queries + place(batch, i), size_, queries + i * size_);
    }
  }

  // The partials of `count` queries from `first` on, at most a tile's worth, over one block.
  void attend_block(const Batch& batch, std::size_t first, std::size_t count, const float* queries,
                    std::size_t block_index, const float* block, float* partials,
                    PositionScores* positions = nullptr) const {
    const auto keys_seen = [&](std::size_t i) {
      const std::size_t start = block_index * kBlockPositions;
      return std::clamp(visible(batch, first + i), start, start + kBlockPositions) - start;
    };
    const std::size_t keys = keys_seen(count - 1);
    HWY_ALIGN float scores[kTileRows * kBlockPositions];
    for (std::size_t key = 0; key < keys; key += kPanelWidth) {
      multiply_tile(count, {queries + first * size_, size_, block + key * size_, size_,
                            scores + key, kBlockPositions, queries});
    }
    if (positions != nullptr) positions->add(batch.first + first, count, scores);
    for (std::size_t i = 0; i < count; ++i) {
      weigh(scores + i * kBlockPositions, keys_seen(i), keys,
            partials + i * partial_floats() + padded_size_);
    }
    const float* values = block + kBlockPositions * size_;
    for (std::size_t dimension = 0; dimension < size_; dimension += kPanelWidth) {
      multiply_tile(count, {scores, kBlockPositions, values + dimension * kBlockPositions, keys,
                            partials + dimension, partial_floats(), scores});
    }
  }

  void merge(float* total, const float* partial, std::size_t block_index) const {
    if (block_index == 0) {
      std::copy_n(partial, padded_size_ + 2, total);
      return;
    }
    float* totals = total + padded_size_;
    const float largest = partial[padded_size_];
    const float weight = partial[padded_size_ + 1];
    if (weight == 0) return;  // The block lies in this query's future.
    const float exponent = -std::abs(totals[0] - largest) * to_exponent_;
    const float shrink = hn::GetLane(power_of_two(splat(std::max(exponent, -kExponentLimit))));
    const float old_scale = largest > totals[0] ? shrink : 1.0F;
    const float new_scale = largest > totals[0] ? 1.0F : shrink;
    for (std::size_t i = 0; i < padded_size_; i += kLanes) {
      const Vector old = hn::Mul(hn::LoadU(kFloats, total + i), splat(old_scale));
      hn::StoreU(hn::MulAdd(hn::LoadU(kFloats, partial + i), splat(new_scale), old), kFloats,
                 total + i);
    }
    totals[0] = std::max(totals[0], largest);
    totals[1] = totals[1] * old_scale + weight * new_scale;
  }

  void write(const Batch& batch, const float* totals) const {
    for (std::size_t query = 0; query < batch.count; ++query) {
      const float* total = totals + query * partial_floats();
      const Vector scale = splat(1.0F / total[padded_size_ + 1]);
      float* out = task_.out + place(batch, query);
      for (std::size_t i = 0; i < size_; i += kLanes) {
        store_some(hn::Mul(hn::LoadU(kFloats, total + i), scale), out + i, size_ - i);
      }
    }
  }

 private:
  template <typename T>
  T* block_at(const RowRun& run, std::size_t head, std::size_t index) const {
    return reinterpret_cast<T*>(run.slabs[index].get()) + run.slab_offset +
           head * block_floats(size_);
  }

  // One position's key and value. Widened, even what unused lanes hold is never subnormal.
  void store_rounded(std::size_t source, std::size_t slot, Half* block) const {
    const hn::Rebind<Half, Floats> halves;
    const std::size_t lane = slot % kPanelWidth;
    for (std::size_t i = 0; i < padded_size_; i += kLanes) {
      const std::size_t count = std::min(size_ - std::min(i, size_), kLanes);
      const auto rounded = [&](const float* rows) HWY_ATTR {
        return hn::DemoteTo(halves, load_some(rows + source + std::min(i, size_), count));
      };
      std::array<Half, kLanes> key;
      hn::StoreU(rounded(task_.keys), halves, key.data());
      for (std::size_t k = 0; k < count; ++k)
        block[(slot - lane) * size_ + (i + k) * kPanelWidth + lane] = key[k];
      const std::size_t column = i % kPanelWidth;
      hn::StoreU(rounded(task_.values), halves,
                 block + (size_ + i - column) * kBlockPositions + slot * kPanelWidth + column);
    }
  }

  std::size_t place(const Batch& batch, std::size_t i) const {
    const std::size_t row = batch.run->first_row + (batch.first + i) / group_;
    return (row * task_.heads.queries + batch.head * group_ + (batch.first + i) % group_) * size_;
  }

  std::size_t visible(const Batch& batch, std::size_t i) const {
    const RowRun& run = *batch.run;
    return run.first_position + (task_.causal ? (batch.first + i) / group_ + 1 : run.rows);
  }

  void store_value(const float* value, float* first_panel_row) const {
    for (std::size_t i = 0; i < padded_size_; i += kLanes) {
      const Vector v = i < size_ ? load_some(value + i, size_ - i) : hn::Zero(kFloats);
      const std::size_t lane = i % kPanelWidth;
      hn::Store(v, kFloats, first_panel_row + (i - lane) * kBlockPositions + lane);
    }
  }

  // Turns the first `seen` scores into weights and the rest, up to `keys`, into zeros.
  HWY_INLINE void weigh(float* scores, std::size_t seen, std::size_t keys, float* totals) const {
    const std::size_t padded = round_up(seen, 4 * kLanes);
    const float largest = pad_and_find_largest(scores, seen, padded);

    // The padding adds at most 2^-74 to a sum of at least 1, which rounds away.
    const Vector scale = splat(to_exponent_);
    Vector sum = hn::Zero(kFloats);
    for (std::size_t i = 0; i < padded; i += kLanes) {
      const Vector below = hn::Sub(hn::Load(kFloats, scores + i), splat(largest));
      const Vector weight = power_of_two(hn::Max(hn::Mul(below, scale), splat(-kExponentLimit)));
      sum = hn::Add(sum, weight);
      hn::Store(weight, kFloats, scores + i);
    }
    std::fill(scores + seen, scores + keys, 0.0F);
    totals[0] = largest;
    totals[1] = sum_of(sum);
  }

  const AttentionTask& task_;
  std::size_t size_, group_, padded_size_;
  float to_exponent_;
};

void attend_by_batch(Workspace& workspace, const Attender& attender, std::size_t head_size,
                     const std::vector<Batch>& batches, const PositionPanels* panels) {
  const std::size_t stride = attender.partial_floats();
  const std::size_t per_thread = kBatchQueries * (stride + head_size) + kTileRows * stride;
  std::vector<PositionScores> terms;
  while (panels != nullptr && terms.size() < workspace.threads.size()) {
    terms.emplace_back(workspace, *panels, kBatchQueries);
  }
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * per_thread);
  const Buffer blocks =
      workspace.buffers.take(workspace.threads.size() * attender.scratch_floats());
  workspace.threads.run(batches.size(), [&](std::size_t index, std::size_t thread) HWY_ATTR {
    const Batch& batch = batches[index];
    float* totals = scratch.get() + thread * per_thread;
    float* partials = totals + kBatchQueries * stride;
    float* queries = partials + kTileRows * stride;
    attender.copy_queries(batch, queries);
    PositionScores* positions = terms.empty() ? nullptr : &terms[thread];
    for (std::size_t block = 0; block < attender.blocks(batch); ++block) {
      if (positions != nullptr) positions->open_block(batch.head, batch.first, batch.count, block);
      const float* opened =
          attender.open_block(batch, block, blocks.get() + thread * attender.scratch_floats());
      for (std::size_t first = 0; first < batch.count; first += kTileRows) {
        const std::size_t count = std::min(kTileRows, batch.count - first);
        attender.attend_block(batch, first, count, queries, block, opened, partials, positions);
        for (std::size_t i = 0; i < count; ++i) {
          attender.merge(totals + (first + i) * stride, partials + i * stride, block);
        }
      }
    }
    attender.write(batch, totals);
  });
}

void attend_by_block(Workspace& workspace, const Attender& attender, std::size_t head_size,
                     const std::vector<Batch>& batches) {
  struct Piece {
    const Batch* batch;
    std::size_t block;
    std::size_t first_partial;
  };
  std::vector<Piece> pieces;
  std::size_t partial_count = 0;
  for (const Batch& batch : batches) {
    for (std::size_t block = 0; block < attender.blocks(batch); ++block) {
      pieces.push_back({&batch, block, partial_count});
      partial_count += batch.count;
    }
  }
  const std::size_t stride = attender.partial_floats();
  const Buffer partials = workspace.buffers.take(partial_count * stride);
  const Buffer scratch =
      workspace.buffers.take(workspace.threads.size() * kBatchQueries * head_size);
  const Buffer blocks =
      workspace.buffers.take(workspace.threads.size() * attender.scratch_floats());
  workspace.threads.run(pieces.size(), [&](std::size_t index, std::size_t thread) HWY_ATTR {
    const auto [batch, block, first_partial] = pieces[index];
    float* queries = scratch.get() + thread * kBatchQueries * head_size;
    attender.copy_queries(*batch, queries);
    const float* opened =
        attender.open_block(*batch, block, blocks.get() + thread * attender.scratch_floats());
    for (std::size_t first = 0; first < batch->count; first += kTileRows) {
      attender.attend_block(*batch, first, std::min(kTileRows, batch->count - first), queries,
                            block, opened, partials.get() + (first_partial + first) * stride);
    }
  });

  // A batch's first partials become its totals.
  std::erase_if(pieces, [](const Piece& piece) { return piece.block > 0; });
  workspace.threads.run(pieces.size(), [&](std::size_t index, std::size_t) HWY_ATTR {
    const Batch& batch = *pieces[index].batch;
    float* totals = partials.get() + pieces[index].first_partial * stride;
    for (std::size_t block = 1; block < attender.blocks(batch); ++block) {
      for (std::size_t i = 0; i < batch.count; ++i)
        attender.merge(totals + i * stride, totals + (block * batch.count + i) * stride, block);
    }
    attender.write(batch, totals);
  });
}

}  // namespace

void attend(Workspace& workspace, const AttentionTask& task) {
  const Attender attender(task);
  const std::size_t heads = task.heads.keys;
  std::vector<std::pair<const RowRun*, std::size_t>> panels;
  for (const RowRun& run : task.runs) {
    for (std::size_t panel = run.first_position / kPanelWidth * kPanelWidth;
         panel < run.first_position + run.rows; panel += kPanelWidth) {
      panels.emplace_back(&run, panel);
    }
  }
  workspace.threads.run(panels.size(), [&](std::size_t index, std::size_t) {
    attender.store(*panels[index].first, panels[index].second);
  });

  std::vector<Batch> batches;
  for (const RowRun& run : task.runs) {
    const std::size_t queries = run.rows * attender.group();
    for (std::size_t head = 0; head < heads; ++head) {
      for (std::size_t first = 0; first < queries; first += kBatchQueries) {
        batches.push_back({&run, head, first, std::min(kBatchQueries, queries - first)});
      }
    }
  }
  if (!task.positions.buckets.empty()) {
    const PositionPanels positions(workspace, task);
    attend_by_batch(workspace, attender, task.heads.size, batches, &positions);
  } else if (batches.size() == task.runs.size() * heads) {
    attend_by_block(workspace, attender, task.heads.size, batches);
  } else {
    attend_by_batch(workspace, attender, task.heads.size, batches, nullptr);
  }
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(block_floats);
std::size_t block_floats(std::size_t head_size) {
  return HWY_DYNAMIC_DISPATCH(block_floats)(head_size);
}

HWY_EXPORT(attend);
void attend(Workspace& workspace, const AttentionTask& task) {
  HWY_DYNAMIC_DISPATCH(attend)(workspace, task);
}

}  // namespace hushpage::cpu
#endif
