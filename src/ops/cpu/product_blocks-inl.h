// Shares a product with a packed weight among the threads, in blocks that fit their caches.
#if defined(HUSHPAGE_PRODUCT_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HUSHPAGE_PRODUCT_BLOCKS_INL_H
#undef HUSHPAGE_PRODUCT_BLOCKS_INL_H
#else
#define HUSHPAGE_PRODUCT_BLOCKS_INL_H
#endif

#include <algorithm>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

constexpr std::size_t kMostBlockColumns = round_up(192, kPanelWidth);

/// `multiply(row, rows, column, sums)` computes one tile, with kMostBlockColumns sums to a row.
template <typename Multiply>
HWY_INLINE void multiply_in_blocks(Workspace& workspace, const Product& product,
                                   std::size_t column_bytes, const Multiply& multiply) {
  // A block of the weight stays in L2 while the rows of x pass over it.
  constexpr std::size_t kBlockBytes = 300 << 10;
  const std::size_t columns = product.weight.shape.rows;
  const std::size_t threads = workspace.threads.size();
  const std::size_t fitting = std::min(kBlockBytes / column_bytes, divide_up(columns, 2 * threads));
  const std::size_t block_columns =
      std::clamp(fitting / kPanelWidth * kPanelWidth, kPanelWidth, kMostBlockColumns);
  const std::size_t column_blocks = divide_up(columns, block_columns);
  // Enough tasks that no thread waits long for the last.
  const std::size_t row_blocks =
      std::clamp<std::size_t>(product.rows / 96, 1, divide_up(16 * threads, column_blocks));
  const std::size_t block_rows = round_up(divide_up(product.rows, row_blocks), kTileRows);
  workspace.threads.run(column_blocks * row_blocks, [&](std::size_t task, std::size_t) HWY_ATTR {
    const std::size_t first_row = task / column_blocks * block_rows;
    const std::size_t end_row = std::min(first_row + block_rows, product.rows);
    const std::size_t column = task % column_blocks * block_columns;
    const std::size_t count = std::min(block_columns, columns - column);
    HWY_ALIGN float sums[kTileRows * kMostBlockColumns];
    for (std::size_t row = first_row; row < end_row; row += kTileRows) {
      const std::size_t rows = std::min(kTileRows, end_row - row);
      for (std::size_t r = 0; r < rows && end_row > first_row + kTileRows; ++r) {
        const std::size_t place = (row + r) * columns + column;
        for (std::size_t i = 0; i < count; i += kCacheLine / sizeof(float)) {
          prefetch_to_l2(product.out + place + i);
          if (product.residual != nullptr) prefetch_to_l2(product.residual + place + i);
        }
      }
      for (std::size_t i = 0; i < count; i += kPanelWidth)
        multiply(row, rows, column + i, sums + i);
      for (std::size_t r = 0; r < rows; ++r)
        finish_sums(product, row + r, column, sums + r * kMostBlockColumns, count);
    }
  });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
