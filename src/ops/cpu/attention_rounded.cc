// Attention in 16-bit integers.
//
// Values are first centred on their mean. That leaves the integers more bits for what differs, and
// keys whose weights round to nothing still count, with the mean for their value.

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/arithmetic.h"
#include "ops/cpu/rounded.h"

#define HWY_WANT_AVX3_DL  // For VNNI.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/attention_rounded.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/pair_tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

// Weights below 2^14 times values below 2^10 can be added for 2^7 keys in 32 bits.
constexpr float kWeightBits = 14;
constexpr float kLargestValue = 1023;
constexpr std::size_t kKeysInSum = 128;

// Gives power_of_two within 1e-4, in half the steps.
constexpr std::array kRoughPower = {0.0551717F, 0.2426111F, 0.6932610F, 0.9999281F};

// The low and the high halves of the lanes. So key i is paired with key i + kLanes.
HWY_INLINE void store_as_pairs(Vector low, Vector high, std::int16_t* to) {
  const SumVector both = hn::Or(hn::And(hn::NearestInt(low), hn::Set(kSums, 0xFFFF)),
                                hn::ShiftLeft<16>(hn::NearestInt(high)));
  std::memcpy(to, &both.raw, sizeof both.raw);
}

// The keys and values of one head, packed.
class Head {
 public:
  Head(Workspace& workspace, std::size_t keys, std::size_t size)
      : keys_(keys),
        size_(size),
        depth_(padded_depth(size)),
        padded_keys_(round_up(keys, kKeysInSum)),
        padded_size_(round_up(size, kPanelWidth)),
        key_panels_(workspace.buffers.take(padded_keys_ * depth_ / 2)),
        value_panels_(workspace.buffers.take(padded_keys_ * padded_size_ / 2)) {}

  void pack_keys(const float* keys, std::size_t stride) {
    const Limits limits = limits_of(Bits::sixteen, size_, true);
    std::vector<std::int16_t> rounded(kPanelWidth * depth_);
    for (std::size_t first = 0; first < padded_keys_; first += kPanelWidth) {
      for (std::size_t i = 0; i < kPanelWidth; ++i) {
        const float* key = keys + std::min(first + i, keys_ - 1) * stride;
        key_scales_.push_back(round_row(key, size_, limits, &rounded[i * depth_]).scale);
      }
      pack_rows(rounded.data(), depth_, key_panel(first));
    }
  }

  void pack_values(const float* values, std::size_t stride) {
    value_means_ = mean_of(values, stride);
    value_scales_.resize(padded_size_);
    for (std::size_t i = 0; i < padded_size_; i += kLanes) {
      const Vector mean = hn::LoadU(kFloats, &value_means_[i]);
      const auto centred = [&](std::size_t key) HWY_ATTR {
        if (key >= keys_ || i >= size_) return hn::Zero(kFloats);
        return hn::Sub(load_some(values + key * stride + i, size_ - i), mean);
      };
      Vector top = splat(1e-20F);
      for (std::size_t key = 0; key < keys_; ++key) top = hn::Max(top, hn::Abs(centred(key)));
      hn::StoreU(hn::Div(top, splat(kLargestValue)), kFloats, &value_scales_[i]);
      const Vector inverse = hn::Div(splat(kLargestValue), top);
      for (std::size_t pair = 0; pair < padded_keys_ / 2; ++pair) {
        const std::size_t key = pair + pair / kLanes * kLanes;
        store_as_pairs(hn::Mul(centred(key), inverse), hn::Mul(centred(key + kLanes), inverse),
                       value_panel(i) + 2 * (pair * kPanelWidth + i % kPanelWidth));
      }
    }
  }

  std::size_t scratch_floats() const { return kTileRows * (2 * row_floats() + depth_); }

  // For at most a tile's rows.
  void attend(const float* queries, std::size_t count, std::size_t stride, float* scratch,
              float* out) const {
    float* scores = scratch;
    auto* weights = reinterpret_cast<std::int16_t*>(scores + kTileRows * row_floats());
    auto* rounded = reinterpret_cast<std::int16_t*>(scores + 2 * kTileRows * row_floats());
    const Limits limits = limits_of(Bits::sixteen, size_, false);
    std::array<float, kTileRows> scales;
    for (std::size_t r = 0; r < kTileRows; ++r) {
      const float* query = queries + std::min(r, count - 1) * stride;
      scales[r] = round_row(query, size_, limits, rounded + r * depth_).scale;
    }
    for (std::size_t key = 0; key < padded_keys_; key += kPanelWidth) score(rounded, key, scores);
    std::array<float, kTileRows> totals;
    for (std::size_t r = 0; r < kTileRows; ++r)
      totals[r] = weigh(scores + r * row_floats(), scales[r], weights + r * row_floats());
    for (std::size_t first = 0; first < size_; first += kPanelWidth) {
      HWY_ALIGN float sums[kTileRows * kPanelWidth] = {};
      for (std::size_t key = 0; key < padded_keys_; key += kKeysInSum)
        add_values(weights + key, value_panel(first) + key * kPanelWidth, sums);
      for (std::size_t r = 0; r < count; ++r) {
        for (std::size_t i = first; i < std::min(first + kPanelWidth, size_); i += kLanes) {
          const Vector scale = hn::Mul(hn::LoadU(kFloats, &value_scales_[i]), splat(1 / totals[r]));
          store_some(hn::MulAdd(hn::Load(kFloats, sums + r * kPanelWidth + i - first), scale,
                                hn::LoadU(kFloats, &value_means_[i])),
                     out + r * stride + i, size_ - i);
        }
      }
    }
  }

 private:
  // Rows that lie a power of two apart would compete for the same lines of the cache.
  std::size_t row_floats() const { return padded_keys_ + 2 * kCacheLine / sizeof(float); }

  std::int16_t* key_panel(std::size_t first) const {
    return reinterpret_cast<std::int16_t*>(key_panels_.get()) + first * depth_;
  }
  std::int16_t* value_panel(std::size_t dimension) const {
    return reinterpret_cast<std::int16_t*>(value_panels_.get()) +
           dimension / kPanelWidth * kPanelWidth * padded_keys_;
  }

  std::vector<float> mean_of(const float* rows, std::size_t stride) const {
    std::vector<float> mean(padded_size_);
    for (std::size_t key = 0; key < keys_; ++key) {
      for (std::size_t i = 0; i < size_; ++i) mean[i] += rows[key * stride + i];
    }
    for (float& value : mean) value /= static_cast<float>(keys_);
    return mean;
  }

  // Of a tile of queries with one panel of keys, without the queries' scales.
  HWY_NOINLINE void score(const std::int16_t* queries, std::size_t first, float* scores) const {
    const float* scales = &key_scales_[first];
    const std::size_t stride = row_floats();
    sum_pairs<kTileRows>(
        queries, depth_, key_panel(first), depth_, [](std::size_t) {},
        [=](std::size_t row, std::size_t key, Vector sums) HWY_ATTR {
          hn::Store(hn::Mul(sums, hn::LoadU(kFloats, scales + key)), kFloats,
                    scores + row * stride + first + key);
        });
  }

  // Gives the sum of the weights before they are rounded.
  float weigh(float* scores, float query_scale, std::int16_t* weights) const {
    const Vector largest = splat(pad_and_find_largest(scores, keys_, padded_keys_));
    // A scale of zero would give the padding weight.
    const Vector scale = splat(std::max(query_scale, 1e-20F) * std::numbers::log2e_v<float> /
                               std::sqrt(static_cast<float>(size_)));
    const auto weight_of = [&](std::size_t i) HWY_ATTR {
      const Vector below = hn::Sub(hn::Load(kFloats, scores + i), largest);
      return power_of_two(
          hn::Max(hn::MulAdd(below, scale, splat(kWeightBits)), splat(-kExponentLimit)),
          kRoughPower);
    };
    Vector sum = hn::Zero(kFloats);
    for (std::size_t i = 0; i < padded_keys_; i += 2 * kLanes) {
      const Vector low = weight_of(i);
      const Vector high = weight_of(i + kLanes);
      sum = hn::Add(sum, hn::Add(low, high));
      store_as_pairs(low, high, weights + i);
    }
    return sum_of(sum);
  }

  HWY_NOINLINE void add_values(const std::int16_t* weights, const std::int16_t* panel,
                               float* out) const {
    sum_pairs<kTileRows>(
        weights, row_floats(), panel, kKeysInSum, [](std::size_t) {},
        [=](std::size_t row, std::size_t column, Vector sums) HWY_ATTR {
          float* to = out + row * kPanelWidth + column;
          hn::Store(hn::Add(hn::Load(kFloats, to), sums), kFloats, to);
        });
  }

  std::size_t keys_, size_, depth_, padded_keys_, padded_size_;
  Buffer key_panels_, value_panels_;
  std::vector<float> key_scales_, value_means_, value_scales_;
};

}  // namespace

void attend_rounded(Workspace& workspace, const AttentionTask& task, std::size_t rows) {
  const Heads heads = task.heads;
  std::vector<Head> packed;
  while (packed.size() < heads.keys) packed.emplace_back(workspace, rows, heads.size);
  workspace.threads.run(2 * heads.keys, [&](std::size_t index, std::size_t) HWY_ATTR {
    const std::size_t first = index / 2 * heads.size;
    index % 2 == 0 ? packed[index / 2].pack_keys(task.keys + first, heads.keys * heads.size)
                   : packed[index / 2].pack_values(task.values + first, heads.keys * heads.size);
  });
  const std::size_t per_thread = round_up(packed[0].scratch_floats(), kCacheLine);
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * per_thread);
  const std::size_t tiles = divide_up(rows, kTileRows);
  const std::size_t stride = heads.queries * heads.size;
  workspace.threads.run(heads.queries * tiles, [&](std::size_t index, std::size_t thread) HWY_ATTR {
    const std::size_t head = index / tiles;
    const std::size_t row = index % tiles * kTileRows;
    const std::size_t place = row * stride + head * heads.size;
    packed[head / (heads.queries / heads.keys)].attend(
        task.queries + place, std::min(kTileRows, rows - row), stride,
        scratch.get() + thread * per_thread, task.out + place);
  });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(attend_rounded);
void attend_rounded(Workspace& workspace, const AttentionTask& task, std::size_t rows) {
  HWY_DYNAMIC_DISPATCH(attend_rounded)(workspace, task, rows);
}

}  // namespace hushpage::cpu
#endif
