#include "ops/arithmetic_probe.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace hushpage {
namespace {

// Enough rows for the kernels that multiply matrices, which are those that round.
constexpr std::size_t kRows = 64, kWidth = 256;

std::vector<Tensor> run_block(Ops& ops) {
  std::mt19937 generator(1);
  const auto draw = [&](std::size_t rows, float low, float high) {
    std::vector<float> values(rows * kWidth);
    for (float& value : values) value = std::uniform_real_distribution(low, high)(generator);
    return values;
  };
  const auto random = [&](std::size_t rows, float low, float high) {
    return ops.upload_floats(draw(rows, low, high), kWidth);
  };
  const auto values = std::make_shared<std::vector<float>>(draw(kWidth, 0, 0.94F));
  const Tensor weight = ops.bind({values->data(), {kWidth, kWidth}}, values);
  const Pass pass{"arithmetic probe",
                  Workload::bulk,
                  {random(kRows, 500, 1500), random(kRows, -1, 1), random(1, 0.5F, 1)}};
  return ops.run(pass, [&](std::span<const Tensor> in) {
    const Tensor stream = ops.linear(in[0], weight, {}, {.residual = in[1]});
    return std::vector{stream, ops.rms_norm(stream, in[2], 1e-5F),
                       ops.attention(in[1], in[1], in[1], {4, 4, kWidth / 4})};
  });
}

}  // namespace

double arithmetic_difference(Ops& device, Ops& reference) {
  const std::vector<Tensor> ours = run_block(device);
  const std::vector<Tensor> theirs = run_block(reference);
  double worst = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const std::vector<float> got = device.read_floats(ours[i]);
    const std::vector<float> expected = reference.read_floats(theirs[i]);
    const double largest = std::ranges::max(expected);
    for (std::size_t j = 0; j < got.size(); ++j) {
      if (!std::isfinite(got[j])) return std::numeric_limits<double>::infinity();
      worst = std::max(worst, std::abs(got[j] - expected[j]) / largest);
    }
  }
  return worst;
}

}  // namespace hushpage
