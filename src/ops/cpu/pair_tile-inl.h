// The register tile for products of 16-bit integers, which are multiplied in pairs, and the
// rounding that feeds it.
#if defined(HUSHPAGE_PAIR_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUSHPAGE_PAIR_TILE_INL_H
#undef HUSHPAGE_PAIR_TILE_INL_H
#else
#define HUSHPAGE_PAIR_TILE_INL_H
#endif

#include <cmath>
#include <limits>

#include "ops/cpu/rounded.h"
#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

using Sums = hn::RebindToSigned<Floats>;
using SumVector = hn::Vec<Sums>;
constexpr Sums kSums;

constexpr double kLargestSum = 2.1e9;

constexpr std::size_t padded_depth(std::size_t depth) { return round_up(depth, 2 * kLanes); }

struct Limits {
  float value, length;
};

// Rounding adds at most half a unit to each value.
inline Limits limits_of(Bits bits, std::size_t depth, bool is_weight) {
  const double root = std::sqrt(static_cast<double>(depth));
  const double of_weight = bits == Bits::eight_in_weight ? 127 * root : std::sqrt(kLargestSum);
  if (is_weight && bits == Bits::eight_in_weight) return {127, std::numeric_limits<float>::max()};
  return {32767, static_cast<float>((is_weight ? of_weight : kLargestSum / of_weight) - root / 2)};
}

// Fills `out` up to the padded depth.
inline Rounding round_row(const float* x, std::size_t depth, Limits limits, std::int16_t* out) {
  constexpr float kTiniest = 1e-12F;  // Below it, the squares of errors would underflow.
  Vector squares = hn::Zero(kFloats);
  Vector tops = hn::Zero(kFloats);
  for (std::size_t i = 0; i < depth; i += kLanes) {
    const Vector v = load_some(x + i, depth - i);
    squares = hn::MulAdd(v, v, squares);
    tops = hn::Max(tops, hn::Abs(v));
  }
  const float length = std::sqrt(sum_of(squares));
  std::fill(out + depth, out + padded_depth(depth), 0);
  if (!std::isfinite(length) || largest_of(tops) < kTiniest) {
    std::fill_n(out, depth, 0);
    const float bound = kTiniest * std::sqrt(static_cast<float>(depth));
    return std::isfinite(length) ? Rounding{0, bound, bound} : Rounding{length, length, length};
  }
  const float scale = std::max(largest_of(tops) / limits.value, length / limits.length);
  const Vector inverse = splat(1 / scale);
  const hn::Rebind<std::int16_t, Floats> narrow;
  Vector errors = hn::Zero(kFloats);
  for (std::size_t i = 0; i < depth; i += kLanes) {
    const Vector v = load_some(x + i, depth - i);
    const SumVector whole = hn::NearestInt(hn::Mul(v, inverse));
    const Vector error = hn::NegMulAdd(hn::ConvertTo(kFloats, whole), splat(scale), v);
    errors = hn::MulAdd(error, error, errors);
    hn::StoreU(hn::DemoteTo(narrow, whole), narrow, out + i);
  }
  return {scale, length, std::sqrt(sum_of(errors))};
}

// Makes a panel of kPanelWidth rounded rows.
template <typename T>
void pack_rows(const std::int16_t* rows, std::size_t depth, T* panel) {
  for (std::size_t k = 0; k < depth; k += 2) {
    for (std::size_t column = 0; column < kPanelWidth; ++column, panel += 2) {
      panel[0] = static_cast<T>(rows[column * depth + k]);
      panel[1] = static_cast<T>(rows[column * depth + k + 1]);
    }
  }
}

#if HWY_TARGET == HWY_SCALAR
struct Pairs {
  int first, second;
};
template <typename T>
HWY_INLINE Pairs load_pairs(const T* from) {
  return {from[0], from[1]};
}
HWY_INLINE Pairs splat_pair(const std::int16_t* from) { return load_pairs(from); }
HWY_INLINE SumVector add_products(Pairs a, Pairs b, SumVector sum) {
  return hn::Add(sum, hn::Set(kSums, a.first * b.first + a.second * b.second));
}
#else
constexpr hn::Repartition<std::int16_t, Floats> kHalves;
using Pairs = hn::Vec<decltype(kHalves)>;

HWY_INLINE Pairs load_pairs(const std::int16_t* from) { return hn::Load(kHalves, from); }
HWY_INLINE Pairs load_pairs(const std::int8_t* from) {
  return hn::PromoteTo(kHalves, hn::Load(hn::Rebind<std::int8_t, decltype(kHalves)>(), from));
}
HWY_INLINE Pairs splat_pair(const std::int16_t* from) {
  std::int32_t both = 0;
  std::memcpy(&both, from, sizeof both);
  return hn::BitCast(kHalves, hn::Set(kSums, both));
}
HWY_INLINE SumVector add_products(Pairs a, Pairs b, SumVector sum) {
// Given intrinsics, GCC 12 keeps two copies of each sum, and spills them. And Highway 1.0.3 does
// not use VNNI.
#if HWY_TARGET == HWY_AVX3_DL
  asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
  return sum;
#elif HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  SumVector products;
  asm("vpmaddwd %3, %2, %1; vpaddd %1, %0, %0"
      : "+v"(sum.raw), "=&v"(products.raw)
      : "v"(a.raw), "v"(b.raw));
  return sum;
#else
  SumVector odd = hn::Zero(kSums);
  const SumVector even = hn::ReorderWidenMulAccumulate(kSums, a, b, hn::Zero(kSums), odd);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(even, odd));
#endif
}
#endif

/// Multiplies `left` by a panel, which holds for each pair of the depth that pair of each column.
/// `prefetch` is called with each even depth, and `finish` with each row, column and vector of
/// sums.
template <std::size_t kRows, typename T, typename Prefetch, typename Finish>
HWY_INLINE HWY_FLATTEN void sum_pairs(const std::int16_t* left, std::size_t stride, const T* panel,
                                      std::size_t depth, const Prefetch& prefetch,
                                      const Finish& finish) {
  SumVector sums[kRows][kPanelVectors];
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kPanelVectors; ++i)
    sums[i / kPanelVectors][i % kPanelVectors] = hn::Zero(kSums);
  // Unrolled, it makes GCC 12 spill the sums.
  for (std::size_t k = 0; k < depth; k += 2, panel += 2 * kPanelWidth) {
    prefetch(k);
    Pairs right[kPanelVectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kPanelVectors; ++v) right[v] = load_pairs(panel + 2 * v * kLanes);
#pragma GCC unroll 6
    for (std::size_t r = 0; r < kRows; ++r) {
      const Pairs factor = splat_pair(left + r * stride + k);
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kPanelVectors; ++v)
        sums[r][v] = add_products(factor, right[v], sums[r][v]);
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kPanelVectors; ++i) {
    const std::size_t r = i / kPanelVectors;
    const std::size_t v = i % kPanelVectors;
    finish(r, v * kLanes, hn::ConvertTo(kFloats, sums[r][v]));
  }
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
