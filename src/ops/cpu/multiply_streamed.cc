// Products of a few rows. The time goes into reading the weight, so it is read once, in order,
// straight from the checkpoint's mapping, and every row of x uses it while it is in L1.

#include <algorithm>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/multiply_streamed.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

// Four weight rows hide the latency of a multiply-add; with three rows of x they fill 16 registers.
constexpr std::size_t kWeightRows = 4;
constexpr std::size_t kMostRows = 3;
constexpr std::size_t kTaskColumns = 32;
#ifndef PF
#define PF 2048
#define PL 3
#endif
// The hardware's prefetcher stops at each 4 kB page of the mapping, so we run ahead of it.
constexpr std::size_t kPrefetchBytes = PF;

// Each sum has one accumulator of its own, so its order is the same for any kRows and kColumns.
template <typename T, std::size_t kRows, std::size_t kColumns>
HWY_INLINE void dot_products(const float* x, const std::byte* weight, std::size_t depth, float* out,
                             std::size_t out_stride) {
  const std::size_t row_bytes = depth * sizeof(T);
  Vector sums[kRows * kColumns];
#pragma GCC unroll 12
  for (Vector& sum : sums) sum = hn::Zero(kFloats);

  const std::byte* upcoming = weight + kColumns * row_bytes + kPrefetchBytes;
  std::size_t k = 0;
  for (; k + kLanes <= depth; k += kLanes) {
    constexpr std::size_t kStepBytes = kColumns * kLanes * sizeof(T);
    for (std::size_t line = 0; line < kStepBytes; line += kCacheLine) {
      __builtin_prefetch(upcoming + line, 0, PL);
    }
    upcoming += kStepBytes;
    Vector inputs[kRows];
#pragma GCC unroll 3
    for (std::size_t r = 0; r < kRows; ++r) inputs[r] = hn::LoadU(kFloats, x + r * depth + k);
#pragma GCC unroll 4
    for (std::size_t c = 0; c < kColumns; ++c) {
      const Vector w = load_widened<T>(kFloats, weight + c * row_bytes + k * sizeof(T));
#pragma GCC unroll 3
      for (std::size_t r = 0; r < kRows; ++r) {
        sums[r * kColumns + c] = hn::MulAdd(w, inputs[r], sums[r * kColumns + c]);
      }
    }
  }
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kRows * kColumns; ++i) {
    out[i / kColumns * out_stride + i % kColumns] = sum_of(sums[i]);
  }
  for (; k < depth; ++k) {
    for (std::size_t c = 0; c < kColumns; ++c) {
      const float w = widen_one<T>(weight + c * row_bytes + k * sizeof(T));
      for (std::size_t r = 0; r < kRows; ++r) out[r * out_stride + c] += w * x[r * depth + k];
    }
  }
}

template <typename T, std::size_t kColumns>
HWY_INLINE void multiply_columns(const Product& product, std::size_t column) {
  const auto [columns, depth] = product.weight.shape;
  const std::byte* weight =
      static_cast<const std::byte*>(product.weight.data) + column * depth * sizeof(T);
  for (std::size_t row = 0; row < product.rows; row += kMostRows) {
    const float* x = product.x + row * depth;
    float* out = product.out + row * columns + column;
    switch (product.rows - row) {
      case 1: dot_products<T, 1, kColumns>(x, weight, depth, out, columns); break;
      case 2: dot_products<T, 2, kColumns>(x, weight, depth, out, columns); break;
      default: dot_products<T, kMostRows, kColumns>(x, weight, depth, out, columns);
    }
  }
}

template <typename T>
void multiply_range(const Product& product, std::size_t first, std::size_t end) {
  std::size_t column = first;
  for (; column + kWeightRows <= end; column += kWeightRows) {
    multiply_columns<T, kWeightRows>(product, column);
  }
  for (; column < end; ++column) multiply_columns<T, 1>(product, column);
  for (std::size_t row = 0; row < product.rows; ++row) {
    const float* sums = product.out + row * product.weight.shape.rows + first;
    finish_sums(product, row, first, sums, end - first);
  }
}

}  // namespace

void multiply_streamed(Workspace& workspace, const Product& product) {
  const std::size_t columns = product.weight.shape.rows;
  workspace.threads.run(divide_up(columns, kTaskColumns), [&](std::size_t task, std::size_t) {
    const std::size_t first = task * kTaskColumns;
    with_stored_type(product.weight.type, [&](auto stored) {
      multiply_range<decltype(stored)>(product, first, std::min(first + kTaskColumns, columns));
    });
  });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(multiply_streamed);
void multiply_streamed(Workspace& workspace, const Product& product) {
  HWY_DYNAMIC_DISPATCH(multiply_streamed)(workspace, product);
}

}  // namespace hushpage::cpu
#endif
