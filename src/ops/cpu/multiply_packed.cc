// Large products. A thread widens a block of the weight into panels that fit its L2 cache, then
// passes every row of x over them, six at a time. The checkpoint is read once per product, and
// packing costs under 1% at a thousand rows.

#include <algorithm>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/multiply_packed.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

// 768 x 96 floats are 288 kB, a little over half of the smallest L2 that we tune for. Shallower,
// narrower and wider blocks were no faster.
constexpr std::size_t kBlockColumns = round_up(96, kPanelWidth);

struct Block {
  std::size_t first_row, end_row;
  std::size_t first_column, columns;
  std::size_t first_k, depth;
};

void pack_block(const HostMatrix& weight, const Block& block, float* panels) {
  const std::size_t row_bytes = weight.shape.columns * element_size(weight.type);
  const std::byte* first = static_cast<const std::byte*>(weight.data) +
                           block.first_column * row_bytes +
                           block.first_k * element_size(weight.type);
  for (std::size_t column = 0; column < block.columns; column += kPanelWidth) {
    float* panel = panels + column * block.depth;
    const std::size_t count = std::min(kPanelWidth, block.columns - column);
    if (count < kPanelWidth) std::fill_n(panel, kPanelWidth * block.depth, 0.0F);
    with_stored_type(weight.type, [&](auto stored) HWY_ATTR {
      pack_columns<decltype(stored)>(first + column * row_bytes, row_bytes, count, block.depth,
                                     panel);
    });
  }
}

HWY_INLINE void prefetch_floats(const float* from, std::size_t count) {
  for (std::size_t i = 0; i < count; i += kCacheLine / sizeof(float)) prefetch_to_l2(from + i);
}

// Sums of earlier blocks of the depth wait in the output.
void multiply_block(const Product& product, const Block& block, const float* panels) {
  const std::size_t stride = product.weight.shape.columns;
  const bool is_last = block.first_k + block.depth == stride;
  const auto place = [&](std::size_t row) {
    return row * product.weight.shape.rows + block.first_column;
  };
  HWY_ALIGN float sums[kTileRows * kBlockColumns];

  for (std::size_t row = block.first_row; row < block.end_row; row += kTileRows) {
    const std::size_t rows = std::min(kTileRows, block.end_row - row);
    const float* left = product.x + block.first_k;
    for (std::size_t column = 0, r = 0; column < block.columns; column += kPanelWidth, ++r) {
      // Each panel fetches one row for the epilogue, and one of the next six rows of x.
      if (r < rows) {
        prefetch_floats(product.out + place(row + r), block.columns);
        for (const float* operand : {product.multiplier, product.residual}) {
          if (operand != nullptr && is_last)
            prefetch_floats(operand + place(row + r), block.columns);
        }
      }
      const std::size_t upcoming = std::min(row + kTileRows + r % kTileRows, block.end_row - 1);
      multiply_tile(rows, {left + row * stride, stride, panels + column * block.depth, block.depth,
                           sums + column, kBlockColumns, left + upcoming * stride});
    }
    for (std::size_t r = 0; r < rows; ++r) {
      float* row_sums = sums + r * kBlockColumns;
      float* out = product.out + place(row + r);
      for (std::size_t i = 0; block.first_k > 0 && i < block.columns; i += kLanes) {
        const Vector earlier = load_some(out + i, block.columns - i);
        hn::Store(hn::Add(earlier, hn::Load(kFloats, row_sums + i)), kFloats, row_sums + i);
      }
      if (is_last) {
        finish_sums(product, row + r, block.first_column, row_sums, block.columns);
      } else {
        std::copy_n(row_sums, block.columns, out);
      }
    }
  }
}

}  // namespace

void multiply_packed(Workspace& workspace, const Product& product) {
  const std::size_t columns = product.weight.shape.rows;
  const std::size_t depth = product.weight.shape.columns;
  const std::size_t threads = workspace.threads.size();
  const std::size_t column_blocks = divide_up(columns, kBlockColumns);
  // Splitting the rows repeats the packing, so it is done only to keep every thread busy.
  constexpr std::size_t kFewestRows = 16 * kTileRows;
  std::size_t row_blocks = 1;
  const auto is_balanced = [&](std::size_t tasks) {
    return 8 * tasks >= 7 * round_up(tasks, threads);
  };
  while (!is_balanced(column_blocks * row_blocks) &&
         (row_blocks + 1) * kFewestRows <= product.rows) {
    ++row_blocks;
  }
  const std::size_t block_rows = round_up(divide_up(product.rows, row_blocks), kTileRows);
  const std::size_t block_depth = block_depth_of(depth);

  constexpr std::size_t kPanelFloats = kBlockDepth * kBlockColumns;
  const Buffer scratch = workspace.buffers.take(threads * kPanelFloats);
  workspace.threads.run(column_blocks * row_blocks, [&](std::size_t task, std::size_t thread) {
    float* panels = scratch.get() + thread * kPanelFloats;
    Block block{};
    block.first_row = task / column_blocks * block_rows;
    block.end_row = std::min(block.first_row + block_rows, product.rows);
    block.first_column = task % column_blocks * kBlockColumns;
    block.columns = std::min(kBlockColumns, columns - block.first_column);
    for (; block.first_k < depth; block.first_k += block_depth) {
      block.depth = std::min(block_depth, depth - block.first_k);
      pack_block(product.weight, block, panels);
      multiply_block(product, block, panels);
    }
  });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(multiply_packed);
void multiply_packed(Workspace& workspace, const Product& product) {
  HWY_DYNAMIC_DISPATCH(multiply_packed)(workspace, product);
}

}  // namespace hushpage::cpu
#endif
