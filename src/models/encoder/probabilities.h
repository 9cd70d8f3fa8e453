#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/fail.h"
#include "ops/ops.h"

namespace hushpage::encoder {

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

inline void softmax(std::span<float> logits) {
  const float largest = std::ranges::max(logits);
  float sum = 0;
  for (float& value : logits) sum += value = std::exp(value - largest);
  for (float& value : logits) value /= sum;
}

/// The first, of equals.
inline std::size_t index_of_best(std::span<const float> scores) {
  return std::ranges::max_element(scores) - scores.begin();
}

/// A NaN passes no threshold, so damaged weights would otherwise find nothing and say nothing.
inline std::vector<float> read_logits(Ops& ops, const Tensor& logits) {
  std::vector<float> values = ops.read_floats(logits);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    fail(ErrorCode::model, "the detector's scores are not finite: its weights are damaged");
  }
  return values;
}

}  // namespace hushpage::encoder
