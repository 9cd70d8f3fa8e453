#include <algorithm>
#include <cmath>
#include <optional>

#include "ops/cpu/rounded.h"

namespace hushpage::cpu {
namespace {

using Candidates = std::vector<std::int32_t>;

// x.w differs from its rounded form by at most |x| |ew| + |ex| (|w| + |ew|), and each FP32 sum from
// the true one by at most depth / 2^24 of |x| |w|. Empty if the bound does not narrow the choice.
Candidates candidates_of(float* logits, const Rounding& x, const RoundedWeight& head) {
  constexpr float kSlack = 1.01F;  // For the rounding of the bound itself.
  const std::size_t count = head.shape.rows;
  const float per_error = kSlack * (x.length + x.error);
  const float per_length =
      kSlack * x.error + x.length * static_cast<float>(head.shape.columns + 16) * 0x1p-23F;
  const std::int32_t best = index_of_largest(logits, count);
  if (best < 0) return {};
  const auto margin = [&](std::size_t i) {
    return per_error * head.errors()[i] + per_length * head.lengths()[i];
  };
  const float floor = logits[best] - margin(best);
  for (std::size_t i = 0; i < count; ++i) logits[i] += margin(i);
  Candidates candidates;
  for (std::size_t i = 0; i < count; ++i) {
    if (logits[i] >= floor) candidates.push_back(static_cast<std::int32_t>(i));
  }
  return candidates.size() > count / 16 + 16 ? Candidates() : candidates;
}

}  // namespace

void find_greedy_tokens(Workspace& workspace, const float* hidden, const HostMatrix& head,
                        const RoundedWeight& rounded, std::span<std::int32_t> tokens) {
  const std::size_t count = head.shape.rows;
  const std::size_t depth = head.shape.columns;
  // Of one size whatever the rows, or the pool would keep a buffer for each.
  constexpr std::size_t kMostRows = 18;
  const Buffer logits = workspace.buffers.take(kMostRows * count);
  std::vector<Candidates> candidates(tokens.size());
  for (std::size_t first = 0; first < tokens.size(); first += kMostRows) {
    const std::size_t rows = std::min(kMostRows, tokens.size() - first);
    const std::vector<Rounding> roundings =
        multiply_rounded(workspace, {hidden + first * depth, rows, head, logits.get()}, rounded);
    workspace.threads.run(rows, [&](std::size_t row, std::size_t) {
      candidates[first + row] = candidates_of(logits.get() + row * count, roundings[row], rounded);
    });
  }
  for (std::size_t row = 0; row < tokens.size(); ++row) {
    const Candidates& few = candidates[row];
    const float* x = hidden + row * depth;
    if (few.empty()) {
      multiply_streamed(workspace, {x, 1, head, logits.get()});
      tokens[row] = index_of_largest(logits.get(), count);
      continue;
    }
    for (std::size_t i = 0; i < few.size(); ++i) {
      const std::byte* weights =
          static_cast<const std::byte*>(head.data) + few[i] * depth * element_size(head.type);
      multiply_streamed(workspace, {x, 1, {weights, {1, depth}, head.type}, logits.get() + i});
    }
    const std::int32_t best = index_of_largest(logits.get(), few.size());
    tokens[row] = best < 0 ? best : few[best];
  }
}

}  // namespace hushpage::cpu
