// Kernels over pictures. A convolution is a product whose left rows are windows. They are copied
// out a few at a time, and so stay in the cache; its weight is small, and is packed only once.

#include <algorithm>
#include <limits>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/convolutions.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

constexpr std::size_t kTaskPixels = 8 * kTileRows;

// The part of a window that lies within the picture, along one axis.
struct Reach {
  Reach(std::size_t place, const Sweep& sweep, std::size_t Sides::*axis) {
    const std::size_t start = place * sweep.stride.*axis;
    const std::size_t margin = sweep.margin().*axis;
    first_tap = margin - std::min(margin, start);
    first_pixel = start + first_tap - margin;
    count = std::min(sweep.window.*axis - first_tap, sweep.from.*axis - first_pixel);
  }

  std::size_t first_tap, first_pixel, count;
};

void copy_window(const float* x, std::size_t channels, const Sweep& sweep, const Reach& down,
                 const Reach& across, float* window) {
  if (down.count * across.count < sweep.window.size())
    std::fill_n(window, sweep.window.size() * channels, 0.0F);
  for (std::size_t y = 0; y < down.count; ++y) {
    std::copy_n(x + ((down.first_pixel + y) * sweep.from.width + across.first_pixel) * channels,
                across.count * channels,
                window + ((down.first_tap + y) * sweep.window.width + across.first_tap) * channels);
  }
}

// A narrow layer would otherwise spend most of its time on a panel's empty columns.
HWY_INLINE void multiply_narrow_tile(std::size_t rows, std::size_t columns, const Tile& tile) {
  if (rows == kTileRows && columns <= kLanes) return multiply_rows<kTileRows, 1>(tile);
  if constexpr (kPanelVectors == 4) {
    if (rows == kTileRows && columns <= 2 * kLanes) return multiply_rows<kTileRows, 2>(tile);
    if (rows == kTileRows && columns <= 3 * kLanes) return multiply_rows<kTileRows, 3>(tile);
  }
  multiply_tile(rows, tile);
}

void multiply_windows(const Product& product, const float* windows, std::size_t first_pixel,
                      std::size_t pixels, const float* packed, std::size_t first_column,
                      std::size_t end_column) {
  const std::size_t depth = product.weight.shape.columns;
  HWY_ALIGN float sums[kTileRows * kPanelWidth];
  for (std::size_t column = first_column; column < end_column; column += kPanelWidth) {
    const std::size_t columns = std::min(kPanelWidth, end_column - column);
    for (std::size_t row = 0; row < pixels; row += kTileRows) {
      const std::size_t rows = std::min(kTileRows, pixels - row);
      const float* left = windows + row * depth;
      multiply_narrow_tile(rows, columns,
                           {left, depth, packed + column * depth, depth, sums, kPanelWidth, left});
      for (std::size_t r = 0; r < rows; ++r)
        finish_sums(product, first_pixel + row + r, column, sums + r * kPanelWidth, columns);
    }
  }
}

}  // namespace

Buffer pack_filters(const HostMatrix& weight) {
  const auto [outputs, depth] = weight.shape;
  Buffer packed = allocate_floats(round_up(outputs, kPanelWidth) * depth);
  for (std::size_t first = 0; first < outputs; first += kPanelWidth) {
    pack_panel(static_cast<const float*>(weight.data) + first * depth, depth, outputs - first,
               depth, packed.get() + first * depth);
  }
  return packed;
}

void convolve_pixels(Workspace& workspace, const Product& product, const Sweep& sweep,
                     const float* packed) {
  const std::size_t outputs = product.weight.shape.rows;
  const std::size_t depth = product.weight.shape.columns;
  const std::size_t blocks = divide_up(product.rows, kTaskPixels);
  const bool is_pointwise = sweep.window.size() == 1 && sweep.stride.size() == 1;
  // A short line has too few pixels to keep every thread busy.
  const std::size_t task_columns =
      is_pointwise && blocks < 8 * workspace.threads.size() ? kPanelWidth : outputs;
  const std::size_t width = sweep.to().width;
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * kTaskPixels * depth);
  const auto work = [&](std::size_t task, std::size_t thread) HWY_ATTR {
    const std::size_t first = task % blocks * kTaskPixels;
    const std::size_t pixels = std::min(kTaskPixels, product.rows - first);
    float* windows = scratch.get() + thread * kTaskPixels * depth;
    for (std::size_t i = 0; i < pixels && !is_pointwise; ++i) {
      copy_window(product.x, depth / sweep.window.size(), sweep,
                  {(first + i) / width, sweep, &Sides::height},
                  {(first + i) % width, sweep, &Sides::width}, windows + i * depth);
    }
    const std::size_t column = task / blocks * task_columns;
    multiply_windows(product, is_pointwise ? product.x + first * depth : windows, first, pixels,
                     packed, column, std::min(column + task_columns, outputs));
  };
  workspace.threads.run(blocks * divide_up(outputs, task_columns), work);
}

void convolve_depthwise(Workspace& workspace, const Product& product, const Sweep& sweep) {
  const std::size_t channels = product.weight.shape.columns;
  const auto* const taps = static_cast<const float*>(product.weight.data);
  const Sides to = sweep.to();
  Product epilogue = product;
  epilogue.weight.shape.rows = channels;
  const std::size_t room = round_up(channels, kCacheLine);
  const Buffer scratch = workspace.buffers.take(workspace.threads.size() * room);
  workspace.threads.run(to.height, [&](std::size_t row, std::size_t thread) HWY_ATTR {
    float* sums = scratch.get() + thread * room;
    const Reach down(row, sweep, &Sides::height);
    const std::size_t x_stride = sweep.from.width * channels;
    const std::size_t tap_stride = sweep.window.width * channels;
    for (std::size_t column = 0; column < to.width; ++column) {
      const Reach across(column, sweep, &Sides::width);
      const float* x = product.x + down.first_pixel * x_stride + across.first_pixel * channels;
      const float* tap = taps + down.first_tap * tap_stride + across.first_tap * channels;
      const auto sum_at = [&](std::size_t c, std::size_t left) HWY_ATTR {
        Vector sum = hn::Zero(kFloats);
        for (std::size_t y = 0; y < down.count; ++y) {
          for (std::size_t i = c; i < across.count * channels; i += channels) {
            sum = hn::MulAdd(load_some(x + y * x_stride + i, left),
                             load_some(tap + y * tap_stride + i, left), sum);
          }
        }
        hn::Store(sum, kFloats, sums + c);
      };
      std::size_t c = 0;
      for (; c + kLanes <= channels; c += kLanes) sum_at(c, kLanes);
      if (c < channels) sum_at(c, channels - c);
      finish_sums(epilogue, row * to.width + column, 0, sums, channels);
    }
  });
}

void pool_pixels(Workspace& workspace, const float* x, std::size_t channels, const Sweep& sweep,
                 Pooling pooling, float* out) {
  const Sides to = sweep.to();
  const bool is_mean = pooling == Pooling::mean;
  workspace.threads.run(to.height, [&](std::size_t row, std::size_t) HWY_ATTR {
    const Reach down(row, sweep, &Sides::height);
    for (std::size_t column = 0; column < to.width; ++column) {
      const Reach across(column, sweep, &Sides::width);
      float* result = out + (row * to.width + column) * channels;
      std::fill_n(result, channels, is_mean ? 0 : std::numeric_limits<float>::lowest());
      const Vector share = splat(1 / static_cast<float>(down.count * across.count));
      // Row by row, since one long sum would lose its small terms.
      for (std::size_t y = down.first_pixel; y < down.first_pixel + down.count; ++y) {
        const float* from = x + (y * sweep.from.width + across.first_pixel) * channels;
        for (std::size_t c = 0; c < channels; c += kLanes) {
          const std::size_t left = channels - c;
          Vector part = load_some(from + c, left);
          for (std::size_t i = 1; i < across.count; ++i) {
            const Vector next = load_some(from + i * channels + c, left);
            part = is_mean ? hn::Add(part, next) : hn::Max(part, next);
          }
          const Vector so_far = load_some(result + c, left);
          store_some(is_mean ? hn::MulAdd(part, share, so_far) : hn::Max(part, so_far), result + c,
                     left);
        }
      }
    }
  });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(pack_filters);
Buffer pack_filters(const HostMatrix& weight) { return HWY_DYNAMIC_DISPATCH(pack_filters)(weight); }

HWY_EXPORT(convolve_pixels);
void convolve_pixels(Workspace& workspace, const Product& product, const Sweep& sweep,
                     const float* packed) {
  HWY_DYNAMIC_DISPATCH(convolve_pixels)(workspace, product, sweep, packed);
}

HWY_EXPORT(convolve_depthwise);
void convolve_depthwise(Workspace& workspace, const Product& product, const Sweep& sweep) {
  HWY_DYNAMIC_DISPATCH(convolve_depthwise)(workspace, product, sweep);
}

HWY_EXPORT(pool_pixels);
void pool_pixels(Workspace& workspace, const float* x, std::size_t channels, const Sweep& sweep,
                 Pooling pooling, float* out) {
  HWY_DYNAMIC_DISPATCH(pool_pixels)(workspace, x, channels, sweep, pooling, out);
}

}  // namespace hushpage::cpu
#endif
