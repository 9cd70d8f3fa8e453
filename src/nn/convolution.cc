#include "nn/convolution.h"

#include <cmath>

#include "base/fail.h"

namespace hushpage::nn {
namespace {

// Each output is multiplied by its gain, and then gets its bias.
struct Scaling {
  Scaling(const Weights& w, std::size_t outputs, const std::optional<Weights>& norm)
      : gains(outputs, 1),
        biases(w.has("bias") ? w.floats("bias", {outputs}) : std::vector<float>(outputs)) {
    if (!norm) return;
    constexpr float kEpsilon = 1e-5F;
    gains = norm->floats("weight", {outputs});
    const std::vector<float> shifts = norm->floats("bias", {outputs});
    const std::vector<float> means = norm->floats("running_mean", {outputs});
    const std::vector<float> variances = norm->floats("running_var", {outputs});
    for (std::size_t i = 0; i < outputs; ++i) {
      gains[i] /= std::sqrt(variances[i] + kEpsilon);
      biases[i] = (biases[i] - means[i]) * gains[i] + shifts[i];
    }
  }

  std::vector<float> gains, biases;
};

}  // namespace

Convolution::Convolution(const Weights& w, const Filter& filter, const std::optional<Weights>& norm)
    : filter_(filter) {
  const bool is_transposed = filter.kind == Filter::Kind::transposed;
  const bool is_depthwise = filter.kind == Filter::Kind::depthwise;
  const std::size_t inputs = is_depthwise ? 1 : filter.inputs;
  const std::size_t outputs = filter.outputs;
  const std::size_t taps = filter.window.size();
  const std::vector<float> stored =
      w.floats("weight", {is_transposed ? inputs : outputs, is_transposed ? outputs : inputs,
                          filter.window.height, filter.window.width});
  const Scaling scaling(w, outputs, norm);
  std::vector<float> weight(stored.size());
  for (std::size_t i = 0; i < stored.size(); ++i) {
    const std::size_t tap = i % taps;
    const std::size_t output = is_transposed ? i / taps % outputs : i / taps / inputs;
    const std::size_t input = is_transposed ? i / taps / outputs : i / taps % inputs;
    const std::size_t row =
        filter.kind == Filter::Kind::dense ? output * taps + tap : tap * outputs + output;
    weight[row * inputs + input] = stored[i] * scaling.gains[output];
  }
  std::vector<float> biases;
  for (std::size_t i = 0; i < (is_transposed ? taps : 1); ++i)
    biases.insert(biases.end(), scaling.biases.begin(), scaling.biases.end());
  weight_ = w.bind_values(std::move(weight), is_depthwise    ? outputs
                                             : is_transposed ? inputs
                                                             : taps * inputs);
  const std::size_t count = biases.size();
  bias_ = w.bind_values(std::move(biases), count);
  if (is_transposed) filter_.window = filter_.stride = {};
}

FeatureMap Convolution::operator()(Ops& ops, const FeatureMap& x, Activation activation,
                                   const Tensor& residual) const {
  const Sweep sweep{x.grid, filter_.window, filter_.stride};
  return {filter_.kind == Filter::Kind::depthwise
              ? ops.depthwise(x.values, sweep, weight_, bias_, activation, residual)
              : ops.convolve(x.values, sweep, weight_, bias_, activation, residual),
          sweep.to()};
}

FeatureMap pool(Ops& ops, const FeatureMap& x, Sides window, Sides stride, Pooling pooling) {
  const Sweep sweep{x.grid, window, stride};
  return {ops.pool(x.values, sweep, pooling), sweep.to()};
}

FeatureMap enlarge(Ops& ops, const FeatureMap& x, std::size_t factor, const Tensor& addend) {
  return {ops.enlarge(x.values, x.grid, factor, addend),
          {x.grid.height * factor, x.grid.width * factor}};
}

std::vector<std::vector<float>> run_on_pixels(
    Ops& ops, std::string_view network, std::span<const float> pixels, Sides grid,
    const std::function<std::vector<Tensor>(const FeatureMap&)>& body) {
  // A tensor's shape does not tell its grid, which is part of a pass's key.
  const std::string name = concat(network, '.', grid.width);
  const Pass pass{name, Workload::bulk, {ops.upload_floats(pixels, pixels.size() / grid.size())}};
  std::vector<std::vector<float>> results;
  for (const Tensor& result : ops.run(pass, [&](std::span<const Tensor> inputs) {
         return body({inputs[0], grid});
       }))
    results.push_back(ops.read_floats(result));
  return results;
}

}  // namespace hushpage::nn
