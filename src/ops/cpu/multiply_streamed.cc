// Products of a few rows. The time goes into reading the weight, so it is read once, in order,
// straight from the checkpoint's mapping, and every row of x uses it while it is in a cache.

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

// A core gets more from memory on four streams than on one (22 GB/s against 17), so a task's weight
// rows are cut into four bands that are read side by side. Their sums with three rows of x fill 16
// registers.
constexpr std::size_t kBands = 4;
constexpr std::size_t kMostRows =
    HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) ? 6 : 3;
constexpr std::size_t kTaskBytes = 256 << 10;
// The hardware's prefetcher stops at each 4 kB page of the mapping, so we run ahead of it.
constexpr std::size_t kPrefetchBytes = 512;

// Adding up the lanes of each vector alone would take a third as long as a row's products.
HWY_INLINE std::array<float, 4> sums_of_four(Vector a, Vector b, Vector c, Vector d) {
#if HWY_TARGET == HWY_SCALAR
  return {sum_of(a), sum_of(b), sum_of(c), sum_of(d)};
#else
  const auto fold = [](Vector p, Vector q) HWY_ATTR {
    return hn::Add(hn::InterleaveLower(kFloats, p, q), hn::InterleaveUpper(kFloats, p, q));
  };
  HWY_ALIGN float blocks[kLanes];
  hn::Store(fold(fold(a, c), fold(b, d)), kFloats, blocks);
  const hn::FixedTag<float, 4> four;
  auto total = hn::Load(four, blocks);
  for (std::size_t i = 4; i < kLanes; i += 4) total = hn::Add(total, hn::Load(four, blocks + i));
  std::array<float, 4> sums;
  hn::StoreU(total, four, sums.data());
  return sums;
#endif
}

// kRows rows of x from `row` on, with kColumns weight rows that lie `band` apart from `column` on.
// Each sum has one accumulator of its own, so its order is the same for any kRows and kColumns.
template <typename T, std::size_t kRows, std::size_t kColumns>
HWY_INLINE void dot_products(const Product& product, std::size_t row, std::size_t column,
                             std::size_t band) {
  const std::size_t columns = product.weight.shape.rows;
  const std::size_t depth = product.weight.shape.columns;
  const float* x = product.x + row * depth;
  const auto* weights = static_cast<const std::byte*>(product.weight.data);
  const auto weight = [=](std::size_t c, std::size_t k) {
    return weights + ((column + c * band) * depth + k) * sizeof(T);
  };
  Vector sums[kRows * kColumns];
#pragma GCC unroll 24
  for (Vector& sum : sums) sum = hn::Zero(kFloats);

  const auto accumulate = [&](std::size_t k) HWY_ATTR {
    Vector inputs[kRows];
#pragma GCC unroll 6
    for (std::size_t r = 0; r < kRows; ++r) inputs[r] = hn::LoadU(kFloats, x + r * depth + k);
#pragma GCC unroll 4
    for (std::size_t c = 0; c < kColumns; ++c) {
      const Vector w = load_widened<T>(kFloats, weight(c, k));
#pragma GCC unroll 6
      for (std::size_t r = 0; r < kRows; ++r) {
        sums[r * kColumns + c] = hn::MulAdd(w, inputs[r], sums[r * kColumns + c]);
      }
    }
  };
  constexpr std::size_t kLineValues = kCacheLine / sizeof(T);
  std::size_t k = 0;
  while (k + kLineValues <= depth) {
#pragma GCC unroll 4
    for (std::size_t c = 0; c < kColumns; ++c) hwy::Prefetch(weight(c, k) + kPrefetchBytes);
#pragma GCC unroll 1
    for (const std::size_t end = k + kLineValues; k < end; k += kLanes) accumulate(k);
  }

  float* out = product.out + row * columns + column;
#pragma GCC unroll 6
  for (std::size_t r = 0; r < kRows; ++r) {
    const Vector* own = sums + r * kColumns;
    const std::array<float, 4> totals =
        sums_of_four(own[0], own[1 % kColumns], own[2 % kColumns], own[3 % kColumns]);
    for (std::size_t c = 0; c < kColumns; ++c) out[r * columns + c * band] = totals[c];
  }
  for (; k < depth; ++k) {
    for (std::size_t c = 0; c < kColumns; ++c) {
      const float w = widen_one<T>(weight(c, k));
      for (std::size_t r = 0; r < kRows; ++r) out[r * columns + c * band] += w * x[r * depth + k];
    }
  }
}

template <typename T, std::size_t kRows, std::size_t kColumns>
HWY_INLINE void dot_products_up_to(const Product& product, std::size_t row, std::size_t column,
                                   std::size_t band) {
  if constexpr (kRows > 1) {
    if (product.rows - row < kRows)
      return dot_products_up_to<T, kRows - 1, kColumns>(product, row, column, band);
  }
  dot_products<T, kRows, kColumns>(product, row, column, band);
}

// The first rows of x bring the task's weights into L2, where the further ones find them.
template <typename T>
void multiply_range(const Product& product, std::size_t first, std::size_t count) {
  const std::size_t band = count / kBands;
  for (std::size_t row = 0; row < product.rows; row += kMostRows) {
    for (std::size_t i = 0; i < band; ++i)
      dot_products_up_to<T, kMostRows, kBands>(product, row, first + i, band);
    for (std::size_t i = band * kBands; i < count; ++i)
      dot_products_up_to<T, kMostRows, 1>(product, row, first + i, 0);
  }
  for (std::size_t row = 0; row < product.rows; ++row) {
    finish_sums(product, row, first, product.out + row * product.weight.shape.rows + first, count);
  }
}

}  // namespace

void multiply_streamed(Workspace& workspace, const Product& product) {
  const std::size_t columns = product.weight.shape.rows;
  const std::size_t bytes = product.weight.shape.size() * element_size(product.weight.type);
  const std::size_t tasks = round_up(divide_up(bytes, kTaskBytes), workspace.threads.size());
  const std::size_t share = round_up(divide_up(columns, tasks), kBands);
  workspace.threads.run(divide_up(columns, share), [&](std::size_t task, std::size_t) {
    with_stored_type(product.weight.type, [&](auto stored) {
      const std::size_t first = task * share;
      multiply_range<decltype(stored)>(product, first, std::min(share, columns - first));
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
