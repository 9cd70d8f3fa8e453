// On AVX2 a multiply-add of bytes takes two instructions, and does the work of four in FP32.
//
// What would take most of the eight bits is multiplied apart, in FP32: the mean of the rows, and
// the few channels that vary most.

#include <algorithm>
#include <numeric>

#include "base/arithmetic.h"
#include "base/fail.h"
#include "base/platform.h"
#include "ops/cpu/rounded.h"

#define HWY_WANT_AVX3_DL  // For VNNI.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/multiply_bytes.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/byte_tile-inl.h"
#include "ops/cpu/product_blocks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

#ifdef HUSHPAGE_BYTE_PRODUCTS

bool has_byte_products() { return HWY_ARCH_X86 || has_arm_dot_products(); }

RoundedWeight round_weight_to_bytes(Workspace& workspace, const HostMatrix& weight) {
  const std::size_t columns = weight.shape.rows;
  const std::size_t depth = weight.shape.columns;
  const std::size_t groups = divide_up(depth, kGroup);
  const std::size_t panels = divide_up(columns, kPanelWidth);
  RoundedWeight rounded{weight.shape, Bits::eight};
  auto* const packed = reinterpret_cast<PanelGroup*>(
      rounded.allocate(panels * groups * sizeof(PanelGroup)) + 3 * rounded.padded_rows());
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * groups * kGroup);
  workspace.threads.run(panels, [&](std::size_t panel, std::size_t thread) HWY_ATTR {
    float* wide = scratch.get() + thread * groups * kGroup;
    for (std::size_t i = 0; i < kPanelWidth; ++i) {
      widen_row(weight, std::min(panel * kPanelWidth + i, columns - 1), wide);
      pack_byte_column(wide, depth, i, packed + panel * groups);
    }
  });
  return rounded;
}

namespace {

// A wide channel costs as much as three narrow ones.
constexpr std::size_t kChannelsPerWideOne = 48;

// Fills in the means and the wide channels.
void survey(Workspace& workspace, const float* x, Shape shape, ByteRows& rows) {
  // Every few rows tell enough, since the choice affects only the size of the error. The step is
  // odd, so as to visit all columns of a picture's patches.
  constexpr std::size_t kStep = 5;
  constexpr std::size_t kStrip = 192;
  const auto count = static_cast<float>(divide_up(shape.rows, kStep));
  rows.means.resize(shape.columns);
  std::vector<float> spreads(shape.columns);
  workspace.threads.run(divide_up(shape.columns, kStrip),
                        [&](std::size_t strip, std::size_t) HWY_ATTR {
                          const std::size_t first = strip * kStrip;
                          const std::size_t width = std::min(kStrip, shape.columns - first);
                          std::array<float, kStrip> sums{};
                          std::array<float, kStrip> squares{};
                          for (std::size_t row = 0; row < shape.rows; row += kStep) {
                            for (std::size_t i = 0; i < width; ++i) {
                              const float value = x[row * shape.columns + first + i];
                              sums[i] += value;
                              squares[i] += value * value;
                            }
                          }
                          for (std::size_t i = 0; i < width; ++i) {
                            rows.means[first + i] = sums[i] / count;
                            const float spread = squares[i] - sums[i] * sums[i] / count;
                            spreads[first + i] = std::isnan(spread) ? 0 : spread;
                          }
                        });
  std::vector<std::size_t>& wide = rows.wide_channels;
  wide.resize(shape.columns);
  std::iota(wide.begin(), wide.end(), 0);
  const auto end = wide.begin() + static_cast<std::ptrdiff_t>(shape.columns / kChannelsPerWideOne);
  std::ranges::nth_element(wide, end, std::greater(),
                           [&](std::size_t i) { return std::pair(spreads[i], i); });
  wide.erase(end, wide.end());
  std::ranges::sort(wide);
}

Buffer pack_wide_panels(Workspace& workspace, const HostMatrix& weight,
                        std::span<const std::size_t> channels) {
  const std::size_t panels = divide_up(weight.shape.rows, kPanelWidth);
  const Buffer packed = workspace.buffers.take(panels * kPanelWidth * channels.size());
  workspace.threads.run(channels.empty() ? 0 : panels, [&](std::size_t panel,
                                                           std::size_t) HWY_ATTR {
    with_stored_type(weight.type, [&](auto stored) HWY_ATTR {
      float* to = packed.get() + panel * kPanelWidth * channels.size();
      for (std::size_t i = 0; i < kPanelWidth; ++i) {
        const std::size_t row = std::min(panel * kPanelWidth + i, weight.shape.rows - 1);
        const std::byte* from =
            static_cast<const std::byte*>(weight.data) + row * weight.shape.columns * sizeof stored;
        for (std::size_t k = 0; k < channels.size(); ++k)
          to[k * kPanelWidth + i] = widen_one<decltype(stored)>(from + channels[k] * sizeof stored);
      }
    });
  });
  return packed;
}

}  // namespace

ByteRows round_rows_to_bytes(Workspace& workspace, const float* x, Shape shape,
                             Precision precision) {
  ByteRows rows;
  if (precision == Precision::coarse) survey(workspace, x, shape, rows);
  const std::size_t depth = shape.columns;
  const std::size_t groups = divide_up(depth, kGroup);
  const std::size_t tiles = divide_up(shape.rows, kTileRows);
  const std::size_t wide = rows.wide_channels.size();
  rows.tiles = workspace.buffers.take(tiles * groups * sizeof(RowGroup) / sizeof(float));
  rows.wide_values = workspace.buffers.take(tiles * kTileRows * wide);
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * groups * kGroup);
  workspace.threads.run(tiles, [&](std::size_t tile, std::size_t thread) HWY_ATTR {
    float* rest = scratch.get() + thread * groups * kGroup;
    for (std::size_t row = tile * kTileRows; row < (tile + 1) * kTileRows; ++row) {
      const float* from = x + std::min(row, shape.rows - 1) * depth;
      if (!rows.means.empty()) {
        for (std::size_t i = 0; i < depth; i += kLanes)
          hn::Store(hn::Sub(load_some(from + i, depth - i), load_some(&rows.means[i], depth - i)),
                    kFloats, rest + i);
        for (std::size_t k = 0; k < wide; ++k)
          rows.wide_values.get()[row * wide + k] = std::exchange(rest[rows.wide_channels[k]], 0);
        from = rest;
      }
      pack_byte_row(from, depth, row % kTileRows,
                    reinterpret_cast<RowGroup*>(rows.tiles.get()) + tile * groups);
    }
  });
  return rows;
}

void multiply_bytes(Workspace& workspace, const Product& product, const ByteRows& x,
                    const RoundedWeight& weight) {
  const Buffer bias = workspace.buffers.take(weight.shape.rows);
  Product centred = product;
  if (!x.means.empty()) {
    multiply_streamed(
        workspace, {x.means.data(), 1, product.weight, bias.get(), Activation::none, product.bias});
    centred.bias = bias.get();
  }
  const Buffer wide_panels = pack_wide_panels(workspace, product.weight, x.wide_channels);
  const std::size_t wide = x.wide_channels.size();
  const std::size_t groups = divide_up(weight.shape.columns, kGroup);
  const auto* tiles = reinterpret_cast<const RowGroup*>(x.tiles.get());
  const auto* panels = reinterpret_cast<const PanelGroup*>(weight.panels());
  multiply_in_blocks(
      workspace, centred, groups * sizeof(PanelGroup) / kPanelWidth + wide * sizeof(float),
      [&](std::size_t row, std::size_t /*rows*/, std::size_t column, float* sums) HWY_ATTR {
        const float* left = x.wide_values.get() + row * wide;
        multiply_rows<kTileRows>(
            {left, wide, wide_panels.get() + column * wide, wide, sums, kMostBlockColumns, left});
        add_byte_tile(tiles + row / kTileRows * groups, panels + column / kPanelWidth * groups,
                      groups, sums, kMostBlockColumns);
      });
}

#else

bool has_byte_products() { return false; }
RoundedWeight round_weight_to_bytes(Workspace&, const HostMatrix&) {
  fail(ErrorCode::internal, kNoByteProducts);
}
ByteRows round_rows_to_bytes(Workspace&, const float*, Shape, Precision) {
  fail(ErrorCode::internal, kNoByteProducts);
}
void multiply_bytes(Workspace&, const Product&, const ByteRows&, const RoundedWeight&) {
  fail(ErrorCode::internal, kNoByteProducts);
}

#endif

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(has_byte_products);
bool has_byte_products() { return HWY_DYNAMIC_DISPATCH(has_byte_products)(); }

HWY_EXPORT(round_weight_to_bytes);
RoundedWeight round_weight_to_bytes(Workspace& workspace, const HostMatrix& weight) {
  return HWY_DYNAMIC_DISPATCH(round_weight_to_bytes)(workspace, weight);
}

HWY_EXPORT(round_rows_to_bytes);
ByteRows round_rows_to_bytes(Workspace& workspace, const float* x, Shape shape,
                             Precision precision) {
  return HWY_DYNAMIC_DISPATCH(round_rows_to_bytes)(workspace, x, shape, precision);
}

HWY_EXPORT(multiply_bytes);
void multiply_bytes(Workspace& workspace, const Product& product, const ByteRows& x,
                    const RoundedWeight& weight) {
  HWY_DYNAMIC_DISPATCH(multiply_bytes)(workspace, product, x, weight);
}

}  // namespace hushpage::cpu
#endif
