// Vector helpers shared by the kernels. Highway includes this once per instruction set.
#if defined(HUSHPAGE_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUSHPAGE_VECTOR_INL_H
#undef HUSHPAGE_VECTOR_INL_H
#else
#define HUSHPAGE_VECTOR_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <numbers>

#include "ops/cpu/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);
constexpr std::size_t kCacheLine = 64;

HWY_INLINE void prefetch_to_l2(const void* address) { __builtin_prefetch(address, 0, 2); }

HWY_INLINE Vector splat(float value) { return hn::Set(kFloats, value); }
HWY_INLINE float sum_of(Vector v) { return hn::GetLane(hn::SumOfLanes(kFloats, v)); }
HWY_INLINE float largest_of(Vector v) { return hn::GetLane(hn::MaxOfLanes(kFloats, v)); }

/// Loads `count` values, at most a vector's worth; the other lanes hold `fill`.
HWY_INLINE Vector load_some(const float* from, std::size_t count, float fill = 0) {
  if (HWY_LIKELY(count >= kLanes)) return hn::LoadU(kFloats, from);
  std::array<float, kLanes> lanes;
  for (std::size_t i = 0; i < kLanes; ++i) lanes[i] = i < count ? from[i] : fill;
  return hn::LoadU(kFloats, lanes.data());
}

HWY_INLINE void store_some(Vector v, float* to, std::size_t count) {
  if (HWY_LIKELY(count >= kLanes)) return hn::StoreU(v, kFloats, to);
  std::array<float, kLanes> lanes;
  hn::StoreU(v, kFloats, lanes.data());
  for (std::size_t i = 0; i < count; ++i) to[i] = lanes[i];
}

/// Widens stored values of type T exactly. A checkpoint promises no alignment, hence the bytes.
template <typename T, typename Tag>
HWY_INLINE hn::Vec<Tag> load_widened(Tag tag, const std::byte* from) {
  const hn::Rebind<T, Tag> narrow;
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  alignas(16) std::array<T, hn::MaxLanes(narrow)> aligned;
  std::memcpy(aligned.data(), from, sizeof aligned);
  const auto stored = hn::LoadU(narrow, aligned.data());
#else
  const auto stored = hn::LoadU(narrow, reinterpret_cast<const T*>(from));
#endif
  if constexpr (sizeof(T) == sizeof(float)) {
    return stored;
  } else {
    return hn::PromoteTo(tag, stored);
  }
}

template <typename T>
HWY_INLINE float widen_one(const std::byte* from) {
  if constexpr (std::is_same_v<T, hwy::float16_t>) {
    std::array<std::byte, kLanes * sizeof(T)> padded{};
    std::memcpy(padded.data(), from, sizeof(T));
    return hn::GetLane(load_widened<T>(kFloats, padded.data()));
  } else {  // BF16 is the upper half of FP32.
    hwy::UnsignedFromSize<sizeof(T)> bits = 0;
    std::memcpy(&bits, from, sizeof bits);
    return std::bit_cast<float>(std::uint32_t{bits} << (32 - 8 * sizeof bits));
  }
}

/// Calls `work` with a value of the C++ type in which a weight is stored.
template <typename Work>
HWY_INLINE void with_stored_type(ElementType type, const Work& work) {
  if (type == ElementType::bf16) return work(hwy::bfloat16_t{});
  if (type == ElementType::f16) return work(hwy::float16_t{});
  return work(float{});
}

/// Powers below 2^-80 vanish beside 1, and stopping there keeps slow subnormals out of products.
constexpr float kExponentLimit = 80;

/// 2^x, for |x| up to kExponentLimit. The polynomial, highest power first, gives it from -1/2 to
/// 1/2.
template <std::size_t kTerms>
HWY_INLINE Vector power_of_two(Vector x, const std::array<float, kTerms>& polynomial) {
  // Adding 1.5 * 2^23 rounds to an integer, and leaves that integer in the low bits.
  const Vector shifter = splat(12582912.0F);
  const Vector shifted = hn::Add(x, shifter);
  const Vector fraction = hn::Sub(x, hn::Sub(shifted, shifter));
  Vector series = splat(polynomial[0]);
#pragma GCC unroll 8
  for (std::size_t i = 1; i < kTerms; ++i)
    series = hn::MulAdd(series, fraction, splat(polynomial[i]));
  const hn::RebindToUnsigned<Floats> bits;
  const auto exponent = hn::ShiftLeft<23>(hn::BitCast(bits, shifted));
  return hn::BitCast(kFloats, hn::Add(hn::BitCast(bits, series), exponent));
}

/// Within 3e-7, by the Taylor series: ln(2)^k / k!.
HWY_INLINE Vector power_of_two(Vector x) {
  return power_of_two(x, std::array{1.5403530e-4F, 1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F,
                                    2.4022651e-1F, std::numbers::ln2_v<float>, 1.0F});
}

/// Fills the aligned `scores` from `count` to `padded` with the lowest float, and gives the
/// largest. `padded` is whole groups of four vectors, so that four chains of maxima run side by
/// side.
HWY_INLINE float pad_and_find_largest(float* scores, std::size_t count, std::size_t padded) {
  constexpr float kLowest = std::numeric_limits<float>::lowest();
  std::fill(scores + count, scores + padded, kLowest);
  Vector tops[4] = {splat(kLowest), splat(kLowest), splat(kLowest), splat(kLowest)};
  for (std::size_t i = 0; i < padded; i += 4 * kLanes) {
#pragma GCC unroll 4
    for (std::size_t j = 0; j < 4; ++j)
      tops[j] = hn::Max(tops[j], hn::Load(kFloats, scores + i + j * kLanes));
  }
  return largest_of(hn::Max(hn::Max(tops[0], tops[1]), hn::Max(tops[2], tops[3])));
}

/// x / (1 + 2^exponent).
HWY_INLINE Vector times_sigmoid(Vector x, Vector exponent) {
  const Vector bounded = hn::Min(hn::Max(exponent, splat(-kExponentLimit)), splat(kExponentLimit));
  return hn::Div(x, hn::Add(splat(1.0F), power_of_two(bounded)));
}

/// Keeps a NaN, which Max need not, so that damaged weights are noticed.
HWY_INLINE Vector rectify(Vector x) { return hn::IfThenZeroElse(hn::Lt(x, hn::Zero(kFloats)), x); }

/// relu(x) - |x| erfc(|x| / sqrt 2) / 2, with erfc within 1.5e-7 (Abramowitz and Stegun, 7.1.26).
HWY_INLINE Vector exact_gelu(Vector x) {
  const Vector size = hn::Abs(x);
  const Vector one = splat(1.0F);
  const Vector t = hn::Div(one, hn::MulAdd(size, splat(0.3275911 / std::numbers::sqrt2), one));
  Vector series = hn::MulAdd(splat(1.061405429 / 2), t, splat(-1.453152027 / 2));
  series = hn::MulAdd(series, t, splat(1.421413741 / 2));
  series = hn::MulAdd(series, t, splat(-0.284496736 / 2));
  series = hn::MulAdd(series, t, splat(0.254829592 / 2));
  const Vector exponent = hn::Mul(hn::Mul(x, x), splat(-std::numbers::log2e / 2));
  const Vector bell = power_of_two(hn::Max(exponent, splat(-kExponentLimit)));
  return hn::NegMulAdd(hn::Mul(size, t), hn::Mul(series, bell), rectify(x));
}

HWY_INLINE Vector activate(Activation activation, Vector x) {
  if (activation == Activation::none) return x;
  if (activation == Activation::relu) return rectify(x);
  if (activation == Activation::gelu) return exact_gelu(x);
  constexpr double kLog2e = std::numbers::log2e;
  if (activation == Activation::sigmoid)
    return times_sigmoid(splat(1.0F), hn::Mul(x, splat(-kLog2e)));
  if (activation == Activation::silu) return times_sigmoid(x, hn::Mul(x, splat(-kLog2e)));
  // (1 + tanh u) / 2 is the sigmoid of 2u, where u = sqrt(2 / pi) (x + 0.044715 x^3).
  constexpr double kLinear = -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * kLog2e;
  const Vector slope = hn::MulAdd(hn::Mul(x, x), splat(kLinear * 0.044715), splat(kLinear));
  return times_sigmoid(x, hn::Mul(x, slope));
}

/// Applies a product's epilogue to `count` sums of one row, and writes them from `column` on.
HWY_INLINE HWY_FLATTEN void finish_sums(const Product& product, std::size_t row, std::size_t column,
                                        const float* sums, std::size_t count) {
  const std::size_t first = row * product.weight.shape.rows + column;
  const Product p = product;  // A copy stays in registers across the stores.
  const auto finish = [&](std::size_t i, std::size_t left) HWY_ATTR {
    Vector v = load_some(sums + i, left);
    if (p.bias != nullptr) v = hn::Add(v, load_some(p.bias + column + i, left));
    v = activate(p.activation, v);
    if (p.multiplier != nullptr) v = hn::Mul(v, load_some(p.multiplier + first + i, left));
    if (p.residual != nullptr) v = hn::Add(v, load_some(p.residual + first + i, left));
    store_some(v, p.out + first + i, left);
  };
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) finish(i, kLanes);
  if (i < count) finish(i, count - i);
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
