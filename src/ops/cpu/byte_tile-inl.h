// The register tile for products of 8-bit integers, and the rounding that feeds it.
//
// Both factors are first turned by one orthogonal matrix, which changes no product but spreads an
// outlier over up to 256 values. Then each group of 64 values gets a scale of its own.
#if defined(HUSHPAGE_BYTE_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUSHPAGE_BYTE_TILE_INL_H
#undef HUSHPAGE_BYTE_TILE_INL_H
#else
#define HUSHPAGE_BYTE_TILE_INL_H
#endif

#include <cmath>
#include <limits>

#include "ops/cpu/pair_tile-inl.h"

#undef HUSHPAGE_BYTE_PRODUCTS
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || (HWY_ARCH_ARM_A64 && HWY_TARGET == HWY_NEON)
#define HUSHPAGE_BYTE_PRODUCTS

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

constexpr std::size_t kGroup = 64;
constexpr std::size_t kQuad = 4;  // One instruction multiplies four bytes in each lane.
constexpr std::size_t kLongestTurn = 256;
// x86 multiplies unsigned bytes by signed ones, so there the rows are shifted to be positive.
constexpr int kRowShift = HWY_ARCH_X86 ? 128 : 0;

/// One group of each row of a tile.
struct alignas(kCacheLine) RowGroup {
  std::uint8_t values[kTileRows][kGroup];
  float scales[kTileRows];
};

/// One group of each column of a panel.
struct alignas(kCacheLine) PanelGroup {
  std::int8_t values[kGroup / kQuad][kPanelWidth][kQuad];
  /// Minus the sums of the first and of the second halves of the quads, to undo kRowShift.
  std::int16_t corrections[kPanelWidth][2];
  float scales[kPanelWidth];
};

/// Exchanges lanes i and i ^ kDistance.
template <std::size_t kDistance>
HWY_INLINE Vector swap_lanes(Vector v) {
  if constexpr (kDistance == 1) return hn::Shuffle2301(v);
  if constexpr (kDistance == 2) return hn::Shuffle1032(v);
#if HWY_ARCH_X86
  if constexpr (kDistance == 4) return hn::SwapAdjacentBlocks(v);
#endif
  return hn::ConcatLowerUpper(kFloats, v, v);
}

// Without random signs, a row of equal values would be turned into one outlier.
constexpr auto kSigns = [] {
  std::array<float, kLongestTurn> signs{};
  std::uint32_t state = 1;
  for (float& sign : signs) {
    state = state * 1'664'525 + 1'013'904'223;
    sign = state >> 31 != 0 ? -1 : 1;
  }
  return signs;
}();

template <std::size_t kDistance = 1>
HWY_INLINE Vector turn_lanes(Vector v) {
  if constexpr (kDistance < kLanes) {
    const auto is_second = hn::TestBit(hn::Iota(kSums, 0), hn::Set(kSums, kDistance));
    const Vector sign = hn::IfThenElse(hn::RebindMask(kFloats, is_second), splat(-1), splat(1));
    return turn_lanes<2 * kDistance>(hn::MulAdd(v, sign, swap_lanes<kDistance>(v)));
  }
  return v;
}

/// The Walsh-Hadamard transform of `size` values, of which those from `count` on are zero.
HWY_INLINE void turn(const float* x, std::size_t count, std::size_t size, float* out) {
  constexpr std::size_t kVectors = kGroup / kLanes;
  const Vector shrink = splat(1 / std::sqrt(static_cast<float>(size)));
  for (std::size_t first = 0; first < size; first += kGroup) {
    Vector group[kVectors];
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v) {
      const std::size_t i = first + v * kLanes;
      const Vector values = i < count ? load_some(x + i, count - i) : hn::Zero(kFloats);
      group[v] = turn_lanes(hn::Mul(hn::Mul(values, shrink), hn::LoadU(kFloats, &kSigns[i])));
    }
#pragma GCC unroll 4
    for (std::size_t distance = 1; distance < kVectors; distance *= 2) {
#pragma GCC unroll 16
      for (std::size_t v = 0; v < kVectors; ++v) {
        if ((v & distance) != 0) continue;
        const Vector sum = hn::Add(group[v], group[v | distance]);
        group[v | distance] = hn::Sub(group[v], group[v | distance]);
        group[v] = sum;
      }
    }
#pragma GCC unroll 16
    for (std::size_t v = 0; v < kVectors; ++v)
      hn::Store(group[v], kFloats, out + first + v * kLanes);
  }
  for (std::size_t distance = kGroup; distance < size; distance *= 2) {
    for (std::size_t i = 0; i < size; i += kLanes) {
      if ((i & distance) != 0) continue;
      const Vector a = hn::Load(kFloats, out + i);
      const Vector b = hn::Load(kFloats, out + i + distance);
      hn::Store(hn::Add(a, b), kFloats, out + i);
      hn::Store(hn::Sub(a, b), kFloats, out + i + distance);
    }
  }
}

/// Rounds a group, and gives its scale, which is not finite if a value is not.
///
/// Without VNNI, the products of the first halves of the quads are added in 16 bits, and so are
/// those of the second halves. By Cauchy and Schwarz the sums fit if the 32 values of each half are
/// at most 181 long, of which rounding takes 3. Two neighbours of a column must also fit a byte
/// together, or their products with shifted rows would saturate.
template <bool kIsColumn>
HWY_INLINE float round_group(const float* values, std::int8_t* out) {
  constexpr float kLongestHalf = 178;
  constexpr float kSmallestScale = 1e-15F;  // Far above the values whose squares underflow.
  Vector squares = hn::Zero(kFloats);
  Vector tops = hn::Zero(kFloats);
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kGroup; i += kLanes) {
    const Vector v = hn::Load(kFloats, values + i);
    squares = hn::MulAdd(v, v, squares);
    tops = hn::Max(tops, hn::Abs(v));
    if constexpr (kIsColumn) tops = hn::Max(tops, hn::Abs(hn::Add(v, swap_lanes<1>(v))));
  }
  squares = hn::Add(squares, swap_lanes<1>(squares));
  if constexpr (kLanes > 4) squares = hn::Add(squares, swap_lanes<4>(squares));
  if constexpr (kLanes > 8) squares = hn::Add(squares, swap_lanes<8>(squares));
  const float scale =
      std::max(largest_of(hn::Max(hn::Mul(hn::Sqrt(squares), splat(1 / kLongestHalf)),
                                  hn::Mul(tops, splat(1.0F / 127)))),
               kSmallestScale);
  const Vector inverse = splat(1 / scale);
  const hn::Rebind<std::int8_t, Floats> narrow;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kGroup; i += kLanes) {
    const SumVector whole = hn::NearestInt(hn::Mul(hn::Load(kFloats, values + i), inverse));
    hn::StoreU(hn::DemoteTo(narrow, whole), narrow, out + i);
  }
  // Turning has carried any value that is not finite into all of them.
  return std::isfinite(hn::GetLane(squares)) ? scale : std::numeric_limits<float>::quiet_NaN();
}

/// Calls `take(index, bytes, scale)` for each group of a row of `depth` values.
template <bool kIsColumn, typename Take>
HWY_INLINE void round_groups(const float* x, std::size_t depth, const Take& take) {
  const std::size_t padded = round_up(depth, kGroup);
  std::size_t size = kLongestTurn;
  while (padded % size != 0) size /= 2;
  HWY_ALIGN float turned[kLongestTurn];
  std::array<std::int8_t, kGroup> bytes;
  for (std::size_t first = 0; first < padded; first += size) {
    turn(x + first, depth - first, size, turned);
    for (std::size_t i = 0; i < size; i += kGroup) {
      const float scale = round_group<kIsColumn>(turned + i, bytes.data());
      take((first + i) / kGroup, bytes, scale);
    }
  }
}

inline void pack_byte_row(const float* x, std::size_t depth, std::size_t row, RowGroup* tile) {
  round_groups<false>(x, depth, [&](std::size_t index, const auto& bytes, float scale) HWY_ATTR {
    for (std::size_t i = 0; i < kGroup; ++i)
      tile[index].values[row][i] = static_cast<std::uint8_t>(bytes[i] + kRowShift);
    tile[index].scales[row] = scale;
  });
}

inline void pack_byte_column(const float* x, std::size_t depth, std::size_t column,
                             PanelGroup* panel) {
  round_groups<true>(x, depth, [&](std::size_t index, const auto& bytes, float scale) HWY_ATTR {
    PanelGroup& group = panel[index];
    std::array<int, 2> sums{};
    for (std::size_t i = 0; i < kGroup; i += kQuad) {
      std::memcpy(group.values[i / kQuad][column], &bytes[i], kQuad);
      sums[0] += bytes[i] + bytes[i + 1];
      sums[1] += bytes[i + 2] + bytes[i + 3];
    }
    for (const std::size_t half : {0, 1})
      group.corrections[column][half] = static_cast<std::int16_t>(-sums[half]);
    group.scales[column] = scale;
  });
}

// How a group's sums start, grow and become 32 bits wide.
#if HWY_ARCH_ARM_A64
HWY_INLINE SumVector open_quads(Pairs /*corrections*/) { return hn::Zero(kSums); }
HWY_INLINE SumVector add_quads(SumVector row, SumVector columns, SumVector sum) {
  // Only the assembler is told of sdot, so that no other code comes to need it.
  asm(
#ifndef __ARM_FEATURE_DOTPROD
      ".arch armv8.2-a+crypto+dotprod\n"
#endif
      "sdot %0.4s, %1.16b, %2.16b"
      : "+w"(sum.raw)
      : "w"(row.raw), "w"(columns.raw));
  return sum;
}
HWY_INLINE SumVector close_quads(SumVector sum) { return sum; }
#elif HWY_TARGET == HWY_AVX3_DL
HWY_INLINE SumVector open_quads(Pairs corrections) {
  return add_products(corrections, hn::Set(kHalves, kRowShift), hn::Zero(kSums));
}
HWY_INLINE SumVector add_quads(SumVector row, SumVector columns, SumVector sum) {
  asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(row.raw), "v"(columns.raw));
  return sum;
}
HWY_INLINE SumVector close_quads(SumVector sum) { return sum; }
#else
// The 16-bit sums may wrap on their way: only where they end must fit.
HWY_INLINE SumVector open_quads(Pairs corrections) {
  return hn::BitCast(kSums, hn::Mul(corrections, hn::Set(kHalves, kRowShift)));
}
HWY_INLINE SumVector add_quads(SumVector row, SumVector columns, SumVector sum) {
  SumVector products;
  asm("vpmaddubsw %3, %2, %1; vpaddw %1, %0, %0"
      : "+v"(sum.raw), "=&v"(products.raw)
      : "v"(row.raw), "v"(columns.raw));
  return sum;
}
HWY_INLINE SumVector close_quads(SumVector sum) {
  const Pairs ones = hn::Set(kHalves, 1);
  asm("vpmaddwd %1, %0, %0" : "+v"(sum.raw) : "v"(ones.raw));
  return sum;
}
#endif

HWY_INLINE void add_group(const RowGroup& rows, const PanelGroup& panel, float* out,
                          std::size_t stride) {
  SumVector sums[kTileRows][kPanelVectors];
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kPanelVectors; ++v) {
    const SumVector start = open_quads(load_pairs(panel.corrections[v * kLanes]));
#pragma GCC unroll 6
    for (auto& row : sums) row[v] = start;
  }
#pragma GCC unroll 16
  for (std::size_t quad = 0; quad < kGroup / kQuad; ++quad) {
    SumVector right[kPanelVectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kPanelVectors; ++v) {
      const hn::Repartition<std::int8_t, Floats> bytes;
      right[v] = hn::BitCast(kSums, hn::Load(bytes, panel.values[quad][v * kLanes]));
    }
#pragma GCC unroll 6
    for (std::size_t r = 0; r < kTileRows; ++r) {
      std::int32_t four = 0;
      std::memcpy(&four, &rows.values[r][quad * kQuad], kQuad);
      const SumVector factor = hn::Set(kSums, four);
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kPanelVectors; ++v)
        sums[r][v] = add_quads(factor, right[v], sums[r][v]);
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kTileRows * kPanelVectors; ++i) {
    const std::size_t r = i / kPanelVectors;
    const std::size_t v = i % kPanelVectors;
    float* to = out + r * stride + v * kLanes;
    const Vector sum = hn::ConvertTo(kFloats, close_quads(sums[r][v]));
    const Vector scale =
        hn::Mul(hn::Load(kFloats, panel.scales + v * kLanes), splat(rows.scales[r]));
    hn::Store(hn::MulAdd(sum, scale, hn::Load(kFloats, to)), kFloats, to);
  }
}

/// out += rows panel, for all kTileRows. Prefetching the panel was no faster.
inline HWY_NOINLINE void add_byte_tile(const RowGroup* rows, const PanelGroup* panel,
                                       std::size_t groups, float* out, std::size_t stride) {
  for (std::size_t group = 0; group < groups; ++group)
    add_group(rows[group], panel[group], out, stride);
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
#endif
