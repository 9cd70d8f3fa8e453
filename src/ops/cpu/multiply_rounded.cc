// A multiply-add of 16-bit pairs does twice the work of one in FP32. Where it needs a separate
// addition that leaves one and a half times, and on AVX-512 without VNNI about nothing.

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "ops/cpu/rounded.h"

#define HWY_WANT_AVX3_DL  // For VNNI. No other kernel gains from that target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/multiply_rounded.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

using Sums = hn::RebindToSigned<Floats>;
using SumVector = hn::Vec<Sums>;
constexpr Sums kSums;

constexpr double kLargestSum = 2.1e9;
// A block of the weight, which stays in L2 while the rows of x pass over it.
constexpr std::size_t kBlockBytes = 300 << 10;
constexpr std::size_t kMostBlockColumns = round_up(192, kPanelWidth);

std::size_t padded_depth(std::size_t depth) { return round_up(depth, 2 * kLanes); }

struct Limits {
  float value, length;
};

// Rounding adds at most half a unit to each value.
Limits limits_of(Bits bits, std::size_t depth, bool is_weight) {
  const double root = std::sqrt(static_cast<double>(depth));
  const double of_weight = bits == Bits::eight ? 127 * root : std::sqrt(kLargestSum);
  if (is_weight && bits == Bits::eight) return {127, std::numeric_limits<float>::max()};
  return {32767, static_cast<float>((is_weight ? of_weight : kLargestSum / of_weight) - root / 2)};
}

// Fills `out` up to the padded depth.
Rounding round_row(const float* x, std::size_t depth, Limits limits, std::int16_t* out) {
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

// A panel holds, for each pair of the depth, that pair of each of its columns.
template <typename T>
struct RoundedTile {
  const std::int16_t* left;
  std::size_t depth;
  const T* panel;
  const Rounding* rows;
  const float* column_scales;
  float* out;  // With kMostBlockColumns to a row.
  const std::int16_t* upcoming;
};

template <std::size_t kRows, typename T>
HWY_NOINLINE void multiply_pairs(const RoundedTile<T>& tile) {
  SumVector sums[kRows][kPanelVectors];
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kPanelVectors; ++i)
    sums[i / kPanelVectors][i % kPanelVectors] = hn::Zero(kSums);
  const std::size_t depth = tile.depth;
  const std::int16_t* const left = tile.left;
  const std::int16_t* const upcoming = tile.upcoming;
  const T* panel = tile.panel;
#pragma GCC unroll 2
  for (std::size_t k = 0; k < depth; k += 2, panel += 2 * kPanelWidth) {
    if constexpr (sizeof(T) == 1) {  // It comes from memory, and is used by few rows.
      for (std::size_t line = 0; line < 2 * kPanelWidth; line += kCacheLine)
        hwy::Prefetch(panel + line + 2048);
    } else {
      prefetch_to_l2(upcoming + k * kTileRows);
    }
    Pairs right[kPanelVectors];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kPanelVectors; ++v) right[v] = load_pairs(panel + 2 * v * kLanes);
#pragma GCC unroll 6
    for (std::size_t r = 0; r < kRows; ++r) {
      const Pairs factor = splat_pair(left + r * depth + k);
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kPanelVectors; ++v)
        sums[r][v] = add_products(factor, right[v], sums[r][v]);
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < kRows * kPanelVectors; ++i) {
    const std::size_t r = i / kPanelVectors;
    const std::size_t v = i % kPanelVectors;
    const Vector scale =
        hn::Mul(hn::LoadU(kFloats, tile.column_scales + v * kLanes), splat(tile.rows[r].scale));
    hn::Store(hn::Mul(hn::ConvertTo(kFloats, sums[r][v]), scale), kFloats,
              tile.out + r * kMostBlockColumns + v * kLanes);
  }
}

template <typename T>
HWY_INLINE void multiply_pair_tile(std::size_t rows, const RoundedTile<T>& tile) {
  switch (rows) {
    case 1: return multiply_pairs<1>(tile);
    case 2: return multiply_pairs<2>(tile);
    case 3: return multiply_pairs<3>(tile);
    case 4: return multiply_pairs<4>(tile);
    case 5: return multiply_pairs<5>(tile);
    default: return multiply_pairs<kTileRows>(tile);
  }
}

struct Block {
  std::size_t first_row, end_row, first_column, columns;
};

template <typename T>
void multiply_block(const Product& product, const RoundedWeight& weight, const std::int16_t* x,
                    const Rounding* roundings, const Block& block) {
  const std::size_t depth = padded_depth(weight.shape.columns);
  const T* panels = reinterpret_cast<const T*>(weight.panels.get());
  HWY_ALIGN float sums[kTileRows * kMostBlockColumns];
  for (std::size_t row = block.first_row; row < block.end_row; row += kTileRows) {
    const std::size_t rows = std::min(kTileRows, block.end_row - row);
    for (std::size_t r = 0; r < rows && block.end_row > block.first_row + kTileRows; ++r) {
      const std::size_t place = (row + r) * weight.shape.rows + block.first_column;
      for (std::size_t i = 0; i < block.columns; i += kCacheLine / sizeof(float)) {
        prefetch_to_l2(product.out + place + i);
        if (product.residual != nullptr) prefetch_to_l2(product.residual + place + i);
      }
    }
    for (std::size_t i = 0; i < block.columns; i += kPanelWidth) {
      const std::size_t column = block.first_column + i;
      multiply_pair_tile<T>(rows, {x + row * depth, depth, panels + column * depth, roundings + row,
                                   &weight.scales[column], sums + i, x + (row + rows) * depth});
    }
    for (std::size_t r = 0; r < rows; ++r)
      finish_sums(product, row + r, block.first_column, sums + r * kMostBlockColumns,
                  block.columns);
  }
}

template <typename T>
void pack_rows(const std::int16_t* rows, std::size_t depth, T* panel) {
  for (std::size_t k = 0; k < depth; k += 2) {
    for (std::size_t column = 0; column < kPanelWidth; ++column, panel += 2) {
      panel[0] = static_cast<T>(rows[column * depth + k]);
      panel[1] = static_cast<T>(rows[column * depth + k + 1]);
    }
  }
}

}  // namespace

RoundedWeight round_weight(Workspace& workspace, const HostMatrix& weight, Bits bits) {
  const std::size_t columns = weight.shape.rows;
  const std::size_t real_depth = weight.shape.columns;
  const std::size_t depth = padded_depth(real_depth);
  const std::size_t panels = divide_up(columns, kPanelWidth);
  const std::size_t panel_bytes = kPanelWidth * depth * (bits == Bits::eight ? 1 : 2);
  const std::vector<float> zeros(panels * kPanelWidth);
  RoundedWeight rounded{weight.shape, bits,  allocate_floats(divide_up(panels * panel_bytes, 4)),
                        zeros,        zeros, zeros};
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
      rounded.scales[row] = how.scale;
      rounded.lengths[row] = how.length;
      rounded.errors[row] = how.error;
    }
    auto* to = reinterpret_cast<std::int8_t*>(rounded.panels.get()) + panel * panel_bytes;
    bits == Bits::eight ? pack_rows(rows, depth, to)
                        : pack_rows(rows, depth, reinterpret_cast<std::int16_t*>(to));
  });
  return rounded;
}

std::vector<Rounding> multiply_rounded(Workspace& workspace, const Product& product,
                                       const RoundedWeight& weight) {
  const auto [columns, real_depth] = weight.shape;
  const std::size_t depth = padded_depth(real_depth);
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

  const std::size_t threads = workspace.threads.size();
  const std::size_t fitting = std::min(kBlockBytes / (2 * depth), divide_up(columns, 2 * threads));
  const std::size_t block_columns =
      std::clamp(fitting / kPanelWidth * kPanelWidth, kPanelWidth, kMostBlockColumns);
  const std::size_t column_blocks = divide_up(columns, block_columns);
  // Enough tasks that no thread waits long for the last.
  const std::size_t row_blocks =
      std::clamp<std::size_t>(product.rows / 96, 1, divide_up(16 * threads, column_blocks));
  const std::size_t block_rows = round_up(divide_up(product.rows, row_blocks), kTileRows);
  workspace.threads.run(column_blocks * row_blocks, [&](std::size_t task, std::size_t) HWY_ATTR {
    const std::size_t row = task / column_blocks * block_rows;
    const std::size_t column = task % column_blocks * block_columns;
    const Block block{row, std::min(row + block_rows, product.rows), column,
                      std::min(block_columns, weight.shape.rows - column)};
    weight.bits == Bits::eight
        ? multiply_block<std::int8_t>(product, weight, x, roundings.data(), block)
        : multiply_block<std::int16_t>(product, weight, x, roundings.data(), block);
  });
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
