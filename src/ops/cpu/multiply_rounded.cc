// A multiply-add of 16-bit pairs does twice the work of one in FP32. Where it needs a separate
// addition that leaves one and a half times, and on AVX-512 without VNNI about nothing.

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "ops/cpu/rounded.h"

#define HWY_WANT_AVX3_DL  // For VNNI.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/multiply_rounded.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/pair_tile-inl.h"
#include "ops/cpu/product_blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

template <typename T>
struct RoundedTile {
  const std::int16_t* left;
  std::size_t depth;
  const T* panel;
  const Rounding* rows;
  const float* column_scales;
  float* out;                    // With kMostBlockColumns to a row.
  const std::int16_t* upcoming;  // Rows of x that are needed next.
};

// The first rows stream a panel from memory, and the others find it in L2.
template <std::size_t kRows, bool kIsStreamed, typename T>
HWY_NOINLINE void multiply_pairs(const RoundedTile<T>& tile) {
  // Unless it is inlined first, GCC drops the call for having no effect.
  const auto prefetch = [=](std::size_t k) HWY_ATTR __attribute__((always_inline)) {
    if constexpr (kIsStreamed) {
      constexpr std::size_t kAhead = 2048 / sizeof(T);
      for (std::size_t line = 0; line < 2 * kPanelWidth; line += kCacheLine / sizeof(T))
        hwy::Prefetch(tile.panel + k * kPanelWidth + line + kAhead);
    } else {
      prefetch_to_l2(tile.upcoming + k * kTileRows);
    }
  };
  const auto finish = [=](std::size_t row, std::size_t column, Vector sums) HWY_ATTR {
    const Vector scale =
        hn::Mul(hn::LoadU(kFloats, tile.column_scales + column), splat(tile.rows[row].scale));
    hn::Store(hn::Mul(sums, scale), kFloats, tile.out + row * kMostBlockColumns + column);
  };
  sum_pairs<kRows>(tile.left, tile.depth, tile.panel, tile.depth, prefetch, finish);
}

template <bool kIsStreamed, typename T>
HWY_INLINE void multiply_pair_tile(std::size_t rows, const RoundedTile<T>& tile) {
  switch (rows) {
    case 1: return multiply_pairs<1, kIsStreamed>(tile);
    case 2: return multiply_pairs<2, kIsStreamed>(tile);
    case 3: return multiply_pairs<3, kIsStreamed>(tile);
    case 4: return multiply_pairs<4, kIsStreamed>(tile);
    case 5: return multiply_pairs<5, kIsStreamed>(tile);
    default: return multiply_pairs<kTileRows, kIsStreamed>(tile);
  }
}

template <typename T>
void multiply_panels(Workspace& workspace, const Product& product, const RoundedWeight& weight,
                     const std::int16_t* x, const Rounding* roundings) {
  const std::size_t depth = padded_depth(weight.shape.columns);
  const T* panels = reinterpret_cast<const T*>(weight.panels());
  multiply_in_blocks(
      workspace, product, 2 * depth,
      [&](std::size_t row, std::size_t rows, std::size_t column, float* sums) HWY_ATTR {
        const RoundedTile<T> tile{
            x + row * depth,          depth, panels + column * depth, roundings + row,
            weight.scales() + column, sums,  x + (row + rows) * depth};
        row == 0 ? multiply_pair_tile<true>(rows, tile) : multiply_pair_tile<false>(rows, tile);
      });
}

}  // namespace

RoundedWeight round_weight(Workspace& workspace, const HostMatrix& weight, Bits bits) {
  const std::size_t columns = weight.shape.rows;
  const std::size_t real_depth = weight.shape.columns;
  const std::size_t depth = padded_depth(real_depth);
  const std::size_t panels = divide_up(columns, kPanelWidth);
  const std::size_t panel_bytes = kPanelWidth * depth * (bits == Bits::eight_in_weight ? 1 : 2);
  RoundedWeight rounded{weight.shape, bits};
  float* const memory = rounded.allocate(panels * panel_bytes);
  const std::size_t padded = rounded.padded_rows();
  const std::size_t per_thread = depth + kPanelWidth * depth / 2;
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * per_thread);
  workspace.threads.run(panels, [&](std::size_t panel, std::size_t thread) HWY_ATTR {
    float* wide = scratch.get() + thread * per_thread;
    auto* rows = reinterpret_cast<std::int16_t*>(wide + depth);
    for (std::size_t i = 0; i < kPanelWidth; ++i) {
      const std::size_t row = panel * kPanelWidth + i;
      widen_row(weight, std::min(row, columns - 1), wide);
      const Rounding how =
          round_row(wide, real_depth, limits_of(bits, real_depth, true), rows + i * depth);
      memory[row] = how.scale;
      memory[padded + row] = how.length;
      memory[2 * padded + row] = how.error;
    }
    auto* to = reinterpret_cast<std::int8_t*>(memory + 3 * padded) + panel * panel_bytes;
    bits == Bits::eight_in_weight ? pack_rows(rows, depth, to)
                                  : pack_rows(rows, depth, reinterpret_cast<std::int16_t*>(to));
  });
  return rounded;
}

std::vector<Rounding> multiply_rounded(Workspace& workspace, const Product& product,
                                       const RoundedWeight& weight) {
  const std::size_t depth = padded_depth(weight.shape.columns);
  const Buffer scratch = workspace.buffers.take(product.rows * depth / 2);
  auto* x = reinterpret_cast<std::int16_t*>(scratch.get());
  std::vector<Rounding> roundings(product.rows);
  constexpr std::size_t kTaskRows = 32;
  workspace.threads.run(
      divide_up(product.rows, kTaskRows), [&](std::size_t task, std::size_t) HWY_ATTR {
        for (std::size_t row = task * kTaskRows;
             row < std::min((task + 1) * kTaskRows, product.rows); ++row)
          roundings[row] =
              round_row(product.x + row * weight.shape.columns, weight.shape.columns,
                        limits_of(weight.bits, weight.shape.columns, false), x + row * depth);
      });

  (weight.bits == Bits::eight_in_weight
       ? multiply_panels<std::int8_t>
       : multiply_panels<std::int16_t>)(workspace, product, weight, x, roundings.data());
  return roundings;
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(round_weight);
RoundedWeight round_weight(Workspace& workspace, const HostMatrix& weight, Bits bits) {
  return HWY_DYNAMIC_DISPATCH(round_weight)(workspace, weight, bits);
}

HWY_EXPORT(multiply_rounded);
std::vector<Rounding> multiply_rounded(Workspace& workspace, const Product& product,
                                       const RoundedWeight& weight) {
  return HWY_DYNAMIC_DISPATCH(multiply_rounded)(workspace, product, weight);
}

}  // namespace hushpage::cpu
#endif
