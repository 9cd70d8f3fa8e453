// The kernels over pictures, on each instruction set, against their definitions.

#include <hwy/targets.h>

#include <cmath>
#include <random>

#include "ops/cpu/cpu_ops.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

using Values = std::vector<float>;

constexpr std::array<Sweep, 7> kSweeps = {{
    {{5, 13}, {1, 1}, {1, 1}},
    {{9, 11}, {3, 3}, {2, 2}},
    {{6, 7}, {2, 2}, {1, 1}},
    {{6, 8}, {3, 3}, {2, 1}},
    {{2, 4}, {7, 7}, {1, 1}},
    {{3, 10}, {3, 2}, {3, 2}},
    {{4, 9}, {4, 9}, {4, 9}},
}};

// For one pixel of the result: each place of its window that is within the picture, and the pixel.
std::vector<std::pair<std::size_t, std::size_t>> taps_of(const Sweep& sweep, std::size_t pixel) {
  std::vector<std::pair<std::size_t, std::size_t>> taps;
  for (std::size_t tap = 0; tap < sweep.window.size(); ++tap) {
    // Before the edge, these wrap around to huge numbers.
    const std::size_t y = pixel / sweep.to().width * sweep.stride.height +
                          tap / sweep.window.width - sweep.margin().height;
    const std::size_t x = pixel % sweep.to().width * sweep.stride.width + tap % sweep.window.width -
                          sweep.margin().width;
    if (y < sweep.from.height && x < sweep.from.width)
      taps.emplace_back(tap, y * sweep.from.width + x);
  }
  return taps;
}

class PixelKernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  std::pair<Values, Tensor> random(std::size_t rows, std::size_t columns) {
    std::normal_distribution<float> normal;
    Values values(rows * columns);
    for (float& value : values) value = normal(generator);
    return {values, ops->upload_floats(values, columns)};
  }

  Values compute(const std::function<Tensor()>& work) {
    return ops->read_floats(
        ops->run({"test"}, [&](std::span<const Tensor>) { return std::vector{work()}; })[0]);
  }

  void check_filter(const Sweep& sweep, std::size_t inputs, std::size_t outputs,
                    bool is_depthwise) {
    const std::size_t size = sweep.window.size();
    const auto x = random(sweep.from.size(), inputs);
    const auto weight = is_depthwise ? random(size, inputs) : random(outputs, size * inputs);
    const auto bias = random(1, outputs);
    const auto residual = random(sweep.to().size(), outputs);
    const Values out = compute([&] {
      return std::invoke(is_depthwise ? &Ops::depthwise : &Ops::convolve, *ops, x.second, sweep,
                         weight.second, bias.second, Activation::relu, residual.second);
    });
    for (std::size_t i = 0; i < out.size(); ++i) {
      const std::size_t output = i % outputs;
      double sum = bias.first[output];
      double terms = 1 + std::abs(sum) + std::abs(residual.first[i]);
      for (const auto& [tap, pixel] : taps_of(sweep, i / outputs)) {
        for (std::size_t c = is_depthwise ? output : 0; c < (is_depthwise ? output + 1 : inputs);
             ++c) {
          const double term = double{x.first[pixel * inputs + c]} *
                              weight.first[((is_depthwise ? 0 : output * size) + tap) * inputs + c];
          sum += term;
          terms += std::abs(term);
        }
      }
      ASSERT_NEAR(out[i], std::max(sum, 0.0) + residual.first[i], 0x1p-21 * terms) << i;
    }
  }

  std::mt19937 generator{3};
  std::unique_ptr<Ops> ops = make_cpu_ops(3);
};

TEST_P(PixelKernels, Convolutions) {
  for (const Sweep& sweep : kSweeps) {
    for (const std::size_t outputs : {1, 24, 48, 101}) {
      check_filter(sweep, 3, outputs, false);
      check_filter(sweep, outputs, outputs, true);
    }
  }
}

TEST_P(PixelKernels, Pooling) {
  constexpr std::size_t kChannels = 21;
  for (const Sweep& sweep : kSweeps) {
    const auto x = random(sweep.from.size(), kChannels);
    const Values means = compute([&] { return ops->pool(x.second, sweep, Pooling::mean); });
    const Values tops = compute([&] { return ops->pool(x.second, sweep, Pooling::largest); });
    for (std::size_t i = 0; i < means.size(); ++i) {
      Values window;
      double sum = 0;
      for (const auto& [tap, pixel] : taps_of(sweep, i / kChannels))
        sum += window.emplace_back(x.first[pixel * kChannels + i % kChannels]);
      ASSERT_NEAR(means[i], sum / static_cast<double>(window.size()), 1e-6);
      ASSERT_EQ(tops[i], std::ranges::max(window));
    }
  }
}

TEST_P(PixelKernels, EnlargingExcitingAndJoining) {
  const Tensor x = ops->upload_floats(Values{1, 2, 3, 4}, 2);
  const Tensor gates = ops->upload_floats(Values{-9, 1}, 2);
  EXPECT_EQ(compute([&] {
              return ops->enlarge(x, {1, 2}, 2);
            }),
            (Values{1, 2, 1, 2, 3, 4, 3, 4, 1, 2, 1, 2, 3, 4, 3, 4}));
  EXPECT_EQ(compute([&] { return ops->enlarge(x, {1, 2}, 1, x); }), (Values{2, 4, 6, 8}));
  EXPECT_EQ(compute([&] { return ops->excite(x, gates, 0.25F, 1); }), (Values{1, 3.5, 3, 7}));
  EXPECT_EQ(compute([&] {
              return ops->join_columns(std::array{x, x});
            }),
            (Values{1, 2, 1, 2, 3, 4, 3, 4}));
}

INSTANTIATE_TEST_SUITE_P(Each, PixelKernels,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

}  // namespace
}  // namespace hushpage
