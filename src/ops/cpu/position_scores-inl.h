// The two position terms of disentangled attention. The reference multiplies every query and key
// with every bucket and gathers from the results. Here a tile of six rows meets only the buckets
// that its block can reach, and the gather happens while the scores are in L1.
#if defined(HUSHPAGE_POSITION_SCORES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUSHPAGE_POSITION_SCORES_INL_H
#undef HUSHPAGE_POSITION_SCORES_INL_H
#else
#define HUSHPAGE_POSITION_SCORES_INL_H
#endif

#include <vector>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

/// The buckets that a text uses, numbered from 0 and packed as panels for each head.
struct PositionPanels {
  PositionPanels(Workspace& workspace, const AttentionTask& attention)
      : task(attention), length(attention.runs.front().rows) {
    const std::span<const std::int32_t> buckets = task.positions.buckets;
    for (std::size_t i = buckets.size(); i-- > 0;) falling.push_back(buckets[i] - buckets.front());
    const auto used = static_cast<std::size_t>(falling.front()) + 1;
    width = round_up(used, kPanelWidth);

    const std::size_t size = task.heads.size;
    const std::size_t stride = task.heads.keys * size;
    queries = workspace.buffers.take(width * stride);
    keys = workspace.buffers.take(width * stride);
    workspace.threads.run(width / kPanelWidth, [&](std::size_t panel, std::size_t) HWY_ATTR {
      const std::size_t first = panel * kPanelWidth;
      for (std::size_t head = 0; head < task.heads.keys; ++head) {
        const std::size_t from = (buckets.front() + first) * stride + head * size;
        const std::size_t to = (head * width + first) * size;
        pack_panel(task.positions.queries + from, stride, used - first, size, queries.get() + to);
        pack_panel(task.positions.keys + from, stride, used - first, size, keys.get() + to);
      }
    });
  }

  /// The buckets of a query with `key` and the keys after it.
  const std::int32_t* buckets_from(std::size_t query, std::size_t key) const {
    return falling.data() + (length - 1 + key - query);
  }

  const AttentionTask& task;
  std::size_t length;
  std::size_t width = 0;  ///< The buckets, padded to whole panels.
  std::vector<std::int32_t> falling;
  Buffer queries, keys;
};

/// One thread's position terms, for a batch of queries and a block of keys at a time.
class PositionScores {
 public:
  PositionScores(Workspace& workspace, const PositionPanels& panels, std::size_t most_queries)
      : panels_(panels),
        key_stride_(row_floats(most_queries)),
        query_stride_(row_floats(kBlockPositions)),
        of_keys_(workspace.buffers.take(kBlockPositions * key_stride_)),
        of_queries_(workspace.buffers.take(kTileRows * query_stride_)) {}

  void open_block(std::size_t head, std::size_t first_query, std::size_t queries,
                  std::size_t block) {
    head_ = head;
    first_key_ = block * kBlockPositions;
    keys_ = std::min(kBlockPositions, panels_.length - first_key_);
    for (std::size_t key = 0; key < keys_; key += kTileRows) {
      const std::size_t count = std::min(kTileRows, keys_ - key);
      const std::int32_t first_bucket =
          multiply(panels_.task.keys, first_key_ + key, count, panels_.queries,
                   *panels_.buckets_from(first_query, first_key_ + key + count - 1),
                   *panels_.buckets_from(first_query + queries - 1, first_key_ + key),
                   of_keys_.get() + key * key_stride_, key_stride_);
      for (std::size_t i = key; i < key + count; ++i) {
        key_origins_[i] = static_cast<std::int32_t>(i * key_stride_) - first_bucket;
      }
    }
  }

  /// `scores` has a row of kBlockPositions for each of `count` queries, at most a tile's worth.
  void add(std::size_t first_query, std::size_t count, float* scores) const {
    const std::int32_t first_bucket =
        multiply(panels_.task.queries, first_query, count, panels_.keys,
                 *panels_.buckets_from(first_query, first_key_ + keys_ - 1),
                 *panels_.buckets_from(first_query + count - 1, first_key_), of_queries_.get(),
                 query_stride_);
    const float* const of_keys = of_keys_.get();
    const std::size_t keys = keys_;
    for (std::size_t i = 0; i < count; ++i) {
      const std::int32_t* buckets = panels_.buckets_from(first_query + i, first_key_);
      const float* of_query = of_queries_.get() + i * query_stride_;
      float* row = scores + i * kBlockPositions;
      for (std::size_t key = 0; key < keys; ++key) {
        const std::int32_t bucket = buckets[key];
        row[key] += of_query[bucket - first_bucket] + of_keys[key_origins_[key] + bucket];
      }
    }
  }

 private:
  // Room for the buckets between a tile and `others` rows. An odd number of cache lines keeps the
  // rows out of each other's sets.
  std::size_t row_floats(std::size_t others) const {
    std::int32_t reach = 0;
    const std::vector<std::int32_t>& falling = panels_.falling;
    for (std::size_t i = 0; i < falling.size(); ++i) {
      reach = std::max(reach,
                       falling[i] - falling[std::min(i + others + kTileRows, falling.size() - 1)]);
    }
    constexpr std::size_t kLine = kCacheLine / sizeof(float);
    return round_up(static_cast<std::size_t>(reach) + 2 * kPanelWidth, 2 * kLine) + kLine;
  }

  // Multiplies rows with the panels from bucket `low` to `high`; returns the first one's bucket.
  std::int32_t multiply(const float* rows, std::size_t first_row, std::size_t count,
                        const Buffer& panels, std::size_t low, std::size_t high, float* out,
                        std::size_t out_stride) const {
    const std::size_t size = panels_.task.heads.size;
    const std::size_t stride = panels_.task.heads.keys * size;
    const float* left = rows + first_row * stride + head_ * size;
    const std::size_t first = low / kPanelWidth * kPanelWidth;
    for (std::size_t bucket = first, turn = 0; bucket <= high; bucket += kPanelWidth, ++turn) {
      const std::size_t upcoming = std::min(count + turn, panels_.length - 1 - first_row);
      multiply_tile(count, {left, stride, panels.get() + (head_ * panels_.width + bucket) * size,
                            size, out + (bucket - first), out_stride, left + upcoming * stride});
    }
    return static_cast<std::int32_t>(first);
  }

  const PositionPanels& panels_;
  std::size_t key_stride_, query_stride_;
  Buffer of_keys_, of_queries_;
  std::size_t head_ = 0, first_key_ = 0, keys_ = 0;
  std::array<std::int32_t, kBlockPositions> key_origins_{};  // Where bucket 0 would be in of_keys_.
};

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
