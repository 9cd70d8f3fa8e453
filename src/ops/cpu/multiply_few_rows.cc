// Products of a short text. Packing the weight would cost as much as using it, so the roles are
// swapped: x is packed into panels, and the tile takes six rows of the weight where they lie,
// fetching the next six behind its arithmetic. The sums come out transposed.

#include <algorithm>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/multiply_few_rows.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

// The panels of this many rows of x stay in L2.
constexpr std::size_t kBlockRows = round_up(96, kPanelWidth);
constexpr std::size_t kBlockColumns = round_up(96, kPanelWidth);

struct Block {
  std::size_t first_row, rows;
  std::size_t first_column, columns;
};

// Fills a row of kBlockRows sums per column, over `depth` values from `first_k` on.
void multiply_block(const Product& product, const float* panels, const Block& block,
                    std::size_t first_k, std::size_t depth, float* sums) {
  const Shape shape = product.weight.shape;
  const auto weight_at = [&](std::size_t column, std::size_t k) {
    return static_cast<const std::byte*>(product.weight.data) +
           (std::min(column, shape.rows - 1) * shape.columns + k) * sizeof(float);
  };
  const bool is_last = first_k + depth == shape.columns;
  for (std::size_t column = 0; column < block.columns; column += kTileRows) {
    const std::size_t count = std::min(kTileRows, block.columns - column);
    const bool turns_back = column + count == block.columns && !is_last;
    const std::size_t next = block.first_column + (turns_back ? 0 : column + count);
    const std::size_t next_k = column + count < block.columns ? first_k
                               : is_last                      ? 0
                                                              : first_k + depth;
    for (std::size_t row = 0; row < block.rows; row += kPanelWidth) {
      const Tile tile{weight_at(block.first_column + column, first_k),
                      shape.columns,
                      panels + (block.first_row + row) * shape.columns + first_k * kPanelWidth,
                      depth,
                      sums + column * kBlockRows + row,
                      kBlockRows,
                      weight_at(next + (row == 0 ? 0 : kTileRows - 4), next_k)};
      if (count < kTileRows) {
        multiply_tile(count, tile);
      } else if (block.rows - row <= kPanelWidth / 2) {
        multiply_rows<kTileRows, kPanelVectors / 2, 4>(tile);
      } else {
        multiply_rows<kTileRows, kPanelVectors, 4>(tile);
      }
    }
  }
}

void finish_block(const Product& product, const Block& block, const float* sums, float* turned) {
  for (std::size_t column = 0; column < block.columns; column += kPanelWidth) {
    const std::size_t count = std::min(kPanelWidth, block.columns - column);
    pack_panel(sums + column * kBlockRows, kBlockRows, count, block.rows, turned);
    for (std::size_t row = 0; row < block.rows; ++row) {
      finish_sums(product, block.first_row + row, block.first_column + column,
                  turned + row * kPanelWidth, count);
    }
  }
}

void add_block(const Block& block, const float* part, float* sums) {
  for (std::size_t column = 0; column < block.columns; ++column) {
    for (std::size_t i = column * kBlockRows; i < column * kBlockRows + block.rows; i += kLanes) {
      hn::Store(hn::Add(hn::Load(kFloats, sums + i), hn::Load(kFloats, part + i)), kFloats,
                sums + i);
    }
  }
}

}  // namespace

void multiply_few_rows(Workspace& workspace, const Product& product) {
  const std::size_t columns = product.weight.shape.rows;
  const std::size_t depth = product.weight.shape.columns;
  const std::size_t panel_count = divide_up(product.rows, kPanelWidth);
  const Buffer panels = workspace.buffers.take(panel_count * kPanelWidth * depth);
  workspace.threads.run(panel_count, [&](std::size_t panel, std::size_t) HWY_ATTR {
    const std::size_t row = panel * kPanelWidth;
    pack_panel(product.x + row * depth, depth, product.rows - row, depth,
               panels.get() + row * depth);
  });

  const std::size_t block_rows =
      round_up(divide_up(product.rows, divide_up(product.rows, kBlockRows)), kPanelWidth);
  const std::size_t row_blocks = divide_up(product.rows, block_rows);
  const std::size_t column_blocks = divide_up(columns, kBlockColumns);
  const std::size_t block_depth = block_depth_of(depth);
  constexpr std::size_t kSums = kBlockRows * kBlockColumns;
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * 2 * kSums);
  workspace.threads.run(column_blocks * row_blocks,
                        [&](std::size_t task, std::size_t thread) HWY_ATTR {
                          Block block{};
                          block.first_row = task % row_blocks * block_rows;
                          block.rows = std::min(block_rows, product.rows - block.first_row);
                          block.first_column = task / row_blocks * kBlockColumns;
                          block.columns = std::min(kBlockColumns, columns - block.first_column);
                          float* sums = scratch.get() + thread * 2 * kSums;
                          float* spare = sums + kSums;
                          for (std::size_t k = 0; k < depth; k += block_depth) {
                            multiply_block(product, panels.get(), block, k,
                                           std::min(block_depth, depth - k), k == 0 ? sums : spare);
                            if (k > 0) add_block(block, spare, sums);
                          }
                          finish_block(product, block, sums, spare);
                        });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(multiply_few_rows);
void multiply_few_rows(Workspace& workspace, const Product& product) {
  HWY_DYNAMIC_DISPATCH(multiply_few_rows)(workspace, product);
}

}  // namespace hushpage::cpu
#endif
