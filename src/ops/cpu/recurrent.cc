// Gated DeltaNet's two kernels. The columns of a head's state do not affect each other, so it is
// kept in bands of four vectors that fit L1, and each band goes through all of a run's tokens
// before the next. One sweep over a band writes a token and reads for the next. That is 3% of a
// prompt's arithmetic, and gives a prompt and single steps the same bits.

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/recurrent.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

constexpr std::size_t kBandVectors = 4;
constexpr std::size_t kBandColumns = kBandVectors * kLanes;
// This many tokens' queries and keys stay in L2 while the bands pass over them.
constexpr std::size_t kChunkRows = 64;

// A token as one head sees it.
struct Token {
  const float *query, *key, *value;
  float decay, strength, query_dot_key;
  float* out;
};

void write_unit_vector(const float* x, std::size_t size, float length, float* out) {
  constexpr float kEpsilon = 1e-6F;
  Vector squares = hn::Zero(kFloats);
  for (std::size_t i = 0; i < size; i += kLanes) {
    const Vector v = load_some(x + i, size - i);
    squares = hn::MulAdd(v, v, squares);
  }
  const Vector scale = splat(length / std::sqrt(sum_of(squares) + kEpsilon));
  for (std::size_t i = 0; i < size; i += kLanes)
    store_some(hn::Mul(load_some(x + i, size - i), scale), out + i, size - i);
}

Token prepare(const DeltaRule& task, std::size_t row, std::size_t head, float* units) {
  const DeltaHeads heads = task.heads;
  const std::size_t size = heads.key_size;
  const float* x = task.x + row * heads.columns();
  const float* query = x + head / (heads.values / heads.keys) * size;
  write_unit_vector(query, size, 1 / std::sqrt(static_cast<float>(size)), units);
  write_unit_vector(query + heads.keys * size, size, 1, units + size);
  Vector dot = hn::Zero(kFloats);
  for (std::size_t i = 0; i < size; i += kLanes)
    dot = hn::MulAdd(load_some(units + i, size - i), load_some(units + size + i, size - i), dot);

  const std::size_t gate = row * heads.values + head;
  const float logit = task.decay[gate] + task.dt_bias[head];
  const float softplus = std::max(logit, 0.0F) + std::log1p(std::exp(-std::abs(logit)));
  return {units,
          units + size,
          x + 2 * heads.keys * size + head * heads.value_size,
          std::exp(-std::exp(task.a_log[head]) * softplus),
          1 / (1 + std::exp(-task.strength[gate])),
          sum_of(dot),
          task.out + gate * heads.value_size};
}

using Band = Vector[kBandVectors];

// Optionally writes `written` with its `change`; then gives S'k and S'q for `read`.
template <bool kWrites>
HWY_INLINE void sweep(float* HWY_RESTRICT state, std::size_t size, const Token& written,
                      const Band& change, const Token& read, Band& recalled, Band& answered) {
  const Vector decay = splat(written.decay);
  const float *written_key = written.key, *read_key = read.key, *read_query = read.query;
#pragma GCC unroll 4
  for (std::size_t v = 0; v < kBandVectors; ++v) recalled[v] = answered[v] = hn::Zero(kFloats);
  for (std::size_t i = 0; i < size; ++i, state += kBandColumns) {
    const Vector old_key = splat(written_key[i]);
    const Vector key = splat(read_key[i]);
    const Vector query = splat(read_query[i]);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kBandVectors; ++v) {
      Vector s = hn::Load(kFloats, state + v * kLanes);
      if constexpr (kWrites) {
        s = hn::MulAdd(old_key, change[v], hn::Mul(s, decay));
        hn::Store(s, kFloats, state + v * kLanes);
      }
      recalled[v] = hn::MulAdd(key, s, recalled[v]);
      answered[v] = hn::MulAdd(query, s, answered[v]);
    }
  }
}

void advance_band(float* state, DeltaHeads heads, std::size_t first_column, const Token* tokens,
                  std::size_t count) {
  Band change;
  Band recalled;
  Band answered;
  sweep<false>(state, heads.key_size, tokens[0], change, tokens[0], recalled, answered);
  for (std::size_t t = 0; t < count; ++t) {
    const Token& token = tokens[t];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kBandVectors; ++v) {
      const std::size_t column = std::min(first_column + v * kLanes, heads.value_size);
      const std::size_t left = heads.value_size - column;
      const Vector error =
          hn::NegMulAdd(splat(token.decay), recalled[v], load_some(token.value + column, left));
      change[v] = hn::Mul(error, splat(token.strength));
      const Vector remembered = hn::Mul(splat(token.decay), answered[v]);
      store_some(hn::MulAdd(splat(token.query_dot_key), change[v], remembered), token.out + column,
                 left);
    }
    sweep<true>(state, heads.key_size, token, change, tokens[std::min(t + 1, count - 1)], recalled,
                answered);
  }
}

}  // namespace

std::size_t delta_state_floats(DeltaHeads heads) {
  return heads.values * heads.key_size * round_up(heads.value_size, kBandColumns);
}

void apply_delta_rule(Workspace& workspace, const DeltaRule& task) {
  const DeltaHeads heads = task.heads;
  const std::size_t unit_floats = 2 * heads.key_size;
  const Buffer scratch =
      workspace.buffers.take(workspace.threads.size() * kChunkRows * unit_floats);
  workspace.threads.run(heads.values, [&](std::size_t head, std::size_t thread) HWY_ATTR {
    float* units = scratch.get() + thread * kChunkRows * unit_floats;
    float* state = task.run.state + head * (delta_state_floats(heads) / heads.values);
    std::array<Token, kChunkRows> tokens;
    for (std::size_t first = 0; first < task.run.rows; first += kChunkRows) {
      const std::size_t count = std::min(kChunkRows, task.run.rows - first);
      for (std::size_t t = 0; t < count; ++t)
        tokens[t] = prepare(task, task.run.first_row + first + t, head, units + t * unit_floats);
      for (std::size_t column = 0; column < heads.value_size; column += kBandColumns) {
        advance_band(state + column * heads.key_size, heads, column, tokens.data(), count);
      }
    }
  });
}

void convolve(Workspace& workspace, const Convolution& task) {
  constexpr std::size_t kTaskColumns = 1024;
  const std::size_t columns = task.shape.columns;
  const std::size_t held = task.shape.rows - 1;
  // Counted from the oldest row that is held.
  const auto row_at = [&](std::size_t i) -> const float* {
    return i < held ? task.run.state + i * columns
                    : task.x + (task.run.first_row + i - held) * columns;
  };
  workspace.threads.run(divide_up(columns, kTaskColumns), [&](std::size_t part,
                                                              std::size_t) HWY_ATTR {
    const std::size_t first = part * kTaskColumns;
    const std::size_t count = std::min(kTaskColumns, columns - first);
    HWY_ALIGN float sums[kTaskColumns];
    for (std::size_t row = 0; row < task.run.rows; ++row) {
      std::fill_n(sums, round_up(count, kLanes), 0.0F);
      for (std::size_t tap = 0; tap <= held; ++tap) {
        const float* x = row_at(row + tap) + first;
        const float* weights = task.taps + tap * columns + first;
        for (std::size_t i = 0; i < count; i += kLanes) {
          hn::Store(hn::MulAdd(load_some(x + i, count - i), load_some(weights + i, count - i),
                               hn::Load(kFloats, sums + i)),
                    kFloats, sums + i);
        }
      }
      float* out = task.out + (task.run.first_row + row) * columns + first;
      for (std::size_t i = 0; i < count; i += kLanes)
        store_some(activate(Activation::silu, hn::Load(kFloats, sums + i)), out + i, count - i);
    }
    for (std::size_t i = 0; i < held; ++i)
      std::copy_n(row_at(task.run.rows + i) + first, count, task.run.state + i * columns + first);
  });
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(delta_state_floats);
std::size_t delta_state_floats(DeltaHeads heads) {
  return HWY_DYNAMIC_DISPATCH(delta_state_floats)(heads);
}

HWY_EXPORT(apply_delta_rule);
void apply_delta_rule(Workspace& workspace, const DeltaRule& task) {
  HWY_DYNAMIC_DISPATCH(apply_delta_rule)(workspace, task);
}

HWY_EXPORT(convolve);
void convolve(Workspace& workspace, const Convolution& task) {
  HWY_DYNAMIC_DISPATCH(convolve)(workspace, task);
}

}  // namespace hushpage::cpu
#endif
