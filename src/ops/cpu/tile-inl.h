// The register tile that matrix products and attention share, and the packing that feeds it.
#if defined(HUSHPAGE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUSHPAGE_TILE_INL_H
#undef HUSHPAGE_TILE_INL_H
#else
#define HUSHPAGE_TILE_INL_H
#endif

#include <algorithm>

#include "base/arithmetic.h"
#include "ops/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

// Six rows by two vectors of sums, two vectors of the panel and one broadcast fill 15 of 16
// registers, and give 12 multiply-adds for 8 loads. With 32 registers the panel is twice as wide.
constexpr std::size_t kTileRows = 6;
constexpr std::size_t kPanelVectors =
    HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) ? 4 : 2;
constexpr std::size_t kPanelWidth = kPanelVectors * kLanes;

/// A sum is cut into blocks of equal depth, at most this, which are added in order.
constexpr std::size_t kBlockDepth = 768;
constexpr std::size_t block_depth_of(std::size_t depth) {
  return divide_up(depth, divide_up(depth, kBlockDepth));
}

/// out = left panel, where a panel is `depth` rows of kPanelWidth floats, contiguous and aligned.
struct Tile {
  const void* left;  ///< Floats, at any alignment.
  std::size_t left_stride;
  const float* panel;
  std::size_t depth;
  float* out;
  std::size_t out_stride;
  /// `depth` floats that the caller needs soon; they are fetched behind the arithmetic.
  const void* upcoming;
};

template <std::size_t kRows, std::size_t kVectors>
HWY_INLINE void add_outer_product(const std::byte* left, std::size_t row_bytes,
                                  const float* panel_row, Vector (&sums)[kRows][kVectors]) {
  Vector right[kVectors];
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kVectors; ++v) right[v] = hn::Load(kFloats, panel_row + v * kLanes);
#pragma GCC unroll 6
  for (std::size_t r = 0; r < kRows; ++r) {
    float value = 0;
    std::memcpy(&value, left + r * row_bytes, sizeof value);
    const Vector factor = splat(value);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) {
      sums[r][v] = hn::MulAdd(factor, right[v], sums[r][v]);
    }
  }
}

/// Uses the first kVectors of the panel's width, and fetches kFetched (1 or 4) upcoming rows, which
/// lie as far apart as those of `left`.
template <std::size_t kRows, std::size_t kVectors = kPanelVectors, std::size_t kFetched = 1>
HWY_NOINLINE void multiply_rows(const Tile& tile) {
  Vector sums[kRows][kVectors];
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kVectors; ++i) {
    sums[i / kVectors][i % kVectors] = hn::Zero(kFloats);
  }
  const auto* const left = static_cast<const std::byte*>(tile.left);
  const auto* const upcoming = static_cast<const std::byte*>(tile.upcoming);
  const float* const panel = tile.panel;
  const std::size_t row_bytes = tile.left_stride * sizeof(float);
  const std::size_t depth = tile.depth;
  constexpr std::size_t kUnroll = 4;  // With more, GCC spills the sums.
  std::size_t k = 0;
  for (; k + kUnroll <= depth; k += kUnroll) {
    prefetch_to_l2(upcoming + k * sizeof(float) + k / kUnroll % kFetched * row_bytes);
#pragma GCC unroll 4
    for (std::size_t u = 0; u < kUnroll; ++u) {
      add_outer_product(left + (k + u) * sizeof(float), row_bytes, panel + (k + u) * kPanelWidth,
                        sums);
    }
  }
  for (; k < depth; ++k) {
    add_outer_product(left + k * sizeof(float), row_bytes, panel + k * kPanelWidth, sums);
  }
  float* const out = tile.out;
  const std::size_t out_stride = tile.out_stride;
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kVectors; ++i) {
    const std::size_t r = i / kVectors;
    const std::size_t v = i % kVectors;
    hn::StoreU(sums[r][v], kFloats, out + r * out_stride + v * kLanes);
  }
}

/// Every sum runs through the depth in order, whatever the number of rows.
HWY_INLINE void multiply_tile(std::size_t rows, const Tile& tile) {
  switch (rows) {
    case 1: return multiply_rows<1>(tile);
    case 2: return multiply_rows<2>(tile);
    case 3: return multiply_rows<3>(tile);
    case 4: return multiply_rows<4>(tile);
    case 5: return multiply_rows<5>(tile);
    default: return multiply_rows<kTileRows>(tile);
  }
}

/// Turns `count` stored rows of `depth` values into columns of a panel, from `panel` on.
template <typename T>
HWY_INLINE void pack_columns(const std::byte* rows, std::size_t row_bytes, std::size_t count,
                             std::size_t depth, float* panel) {
  const auto copy_plainly = [&](std::size_t column, std::size_t first_k) HWY_ATTR {
    for (std::size_t k = first_k; k < depth; ++k) {
      panel[k * kPanelWidth + column] = widen_one<T>(rows + column * row_bytes + k * sizeof(T));
    }
  };
  std::size_t column = 0;
#if HWY_TARGET != HWY_SCALAR
  const hn::FixedTag<float, 4> four;
  for (; column + 4 <= count; column += 4) {
    std::size_t k = 0;
    for (; k + 4 <= depth; k += 4) {
      const std::byte* from = rows + column * row_bytes + k * sizeof(T);
      // The rows come from memory, so each turn fetches a part of one that lies further on.
      prefetch_to_l2(from + (8 + k / 4 % 4) * row_bytes);
      const auto a = load_widened<T>(four, from);
      const auto b = load_widened<T>(four, from + row_bytes);
      const auto c = load_widened<T>(four, from + 2 * row_bytes);
      const auto d = load_widened<T>(four, from + 3 * row_bytes);
      const auto ac_low = hn::InterleaveLower(four, a, c);
      const auto bd_low = hn::InterleaveLower(four, b, d);
      const auto ac_high = hn::InterleaveUpper(four, a, c);
      const auto bd_high = hn::InterleaveUpper(four, b, d);
      float* to = panel + k * kPanelWidth + column;
      hn::StoreU(hn::InterleaveLower(four, ac_low, bd_low), four, to);
      hn::StoreU(hn::InterleaveUpper(four, ac_low, bd_low), four, to + kPanelWidth);
      hn::StoreU(hn::InterleaveLower(four, ac_high, bd_high), four, to + 2 * kPanelWidth);
      hn::StoreU(hn::InterleaveUpper(four, ac_high, bd_high), four, to + 3 * kPanelWidth);
    }
    for (std::size_t i = 0; i < 4; ++i) copy_plainly(column + i, k);
  }
#endif
  for (; column < count; ++column) copy_plainly(column, 0);
}

/// A whole panel from at most kPanelWidth rows of floats; its other columns are zero.
HWY_INLINE void pack_panel(const float* rows, std::size_t stride, std::size_t count,
                           std::size_t depth, float* panel) {
  if (count < kPanelWidth) std::fill_n(panel, kPanelWidth * depth, 0.0F);
  pack_columns<float>(reinterpret_cast<const std::byte*>(rows), stride * sizeof(float),
                      std::min(count, kPanelWidth), depth, panel);
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
