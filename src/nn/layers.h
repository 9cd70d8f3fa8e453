#pragma once

// The PyTorch modules that networks share. Each binds its tensors under their checkpoint names.

#include "nn/weights.h"
#include "ops/ops.h"

namespace hushpage::nn {

enum class Bias { absent, present };

struct Linear {
  Linear(const Weights& w, std::size_t inputs, std::size_t outputs, Bias has_bias)
      : weight(w.bind("weight", {outputs, inputs})),
        bias(has_bias == Bias::present ? w.bind("bias", {outputs}) : Tensor()) {}

  Tensor operator()(Ops& ops, const Tensor& x, const Epilogue& epilogue = {},
                    Precision precision = Precision::fine) const {
    return ops.linear(x, weight, bias, epilogue, precision);
  }

  Tensor weight, bias;
};

struct LayerNorm {
  // Checkpoints that came from TensorFlow say gamma and beta.
  LayerNorm(const Weights& w, std::size_t width, float eps)
      : weight(w.bind(w.has("gamma") ? "gamma" : "weight", {width})),
        bias(w.bind(w.has("beta") ? "beta" : "bias", {width})),
        epsilon(eps) {}

  Tensor operator()(Ops& ops, const Tensor& x) const {
    return ops.layer_norm(x, weight, bias, epsilon);
  }

  Tensor weight, bias;
  float epsilon;
};

struct RmsNorm {
  RmsNorm(const Weights& w, std::size_t width, float eps, float offset = 0)
      : weight(w.bind("weight", {width})), epsilon(eps), gain_offset(offset) {}

  Tensor operator()(Ops& ops, const Tensor& x) const {
    return ops.rms_norm(x, weight, epsilon, gain_offset);
  }

  Tensor weight;
  float epsilon, gain_offset;
};

/// The SwiGLU block of Llama and its descendants.
struct GatedMlp {
  GatedMlp(const Weights& w, std::size_t width, std::size_t hidden)
      : gate(w["gate_proj"], width, hidden, Bias::absent),
        up(w["up_proj"], width, hidden, Bias::absent),
        down(w["down_proj"], hidden, width, Bias::absent) {}

  Tensor operator()(Ops& ops, const Tensor& x, const Tensor& residual) const {
    const Tensor opened = gate(ops, x, {.activation = Activation::silu});
    return down(ops, up(ops, x, {.multiplier = opened}), {.residual = residual});
  }

  Linear gate, up, down;
};

}  // namespace hushpage::nn
