// Kernels that treat each row alone.

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "ops/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ops/cpu/rowwise.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {
namespace {

void normalize_row(const Norm& norm, std::size_t row) {
  const std::size_t count = norm.shape.columns;
  const float* x = norm.x + row * count;
  float mean = 0;
  if (norm.bias != nullptr) {
    Vector sum = hn::Zero(kFloats);
    for (std::size_t i = 0; i < count; i += kLanes) sum = hn::Add(sum, load_some(x + i, count - i));
    mean = sum_of(sum) / static_cast<float>(count);
  }
  // A second pass, since the mean of squares less the squared mean cancels badly.
  Vector squares = hn::Zero(kFloats);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector centred = hn::Sub(load_some(x + i, count - i, mean), splat(mean));
    squares = hn::MulAdd(centred, centred, squares);
  }
  const float scale = 1 / std::sqrt(sum_of(squares) / static_cast<float>(count) + norm.epsilon);
  for (std::size_t i = 0; i < count; i += kLanes) {
    const std::size_t left = count - i;
    Vector v = hn::Mul(hn::Sub(load_some(x + i, left), splat(mean)), splat(scale));
    v = hn::Mul(v, hn::Add(load_some(norm.weight + i, left), splat(norm.gain_offset)));
    if (norm.bias != nullptr) v = hn::Add(v, load_some(norm.bias + i, left));
    store_some(v, norm.out + row * count + i, left);
  }
}

}  // namespace

void normalize(Workspace& workspace, const Norm& norm) {
  constexpr std::size_t kTaskRows = 32;
  workspace.threads.run(divide_up(norm.shape.rows, kTaskRows), [&](std::size_t task, std::size_t) {
    const std::size_t end = std::min((task + 1) * kTaskRows, norm.shape.rows);
    for (std::size_t row = task * kTaskRows; row < end; ++row) normalize_row(norm, row);
  });
}

void rotate_row(const float* x, std::size_t columns, const float* table_row, std::size_t turned,
                std::size_t head_size, float* out) {
  const std::size_t half = turned / 2;
  for (std::size_t head = 0; head < columns; head += head_size) {
    for (std::size_t i = 0; i < half; i += kLanes) {
      const std::size_t left = half - i;
      const Vector cosine = load_some(table_row + i, left);
      const Vector sine = load_some(table_row + half + i, left);
      const Vector low = load_some(x + head + i, left);
      const Vector high = load_some(x + head + half + i, left);
      store_some(hn::Sub(hn::Mul(low, cosine), hn::Mul(high, sine)), out + head + i, left);
      store_some(hn::Add(hn::Mul(high, cosine), hn::Mul(low, sine)), out + head + half + i, left);
    }
  }
}

void gate_row(const float* x, const float* gates, std::size_t count, Activation activation,
              float* out) {
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector opened = activate(activation, load_some(gates + i, count - i));
    store_some(hn::Mul(load_some(x + i, count - i), opened), out + i, count - i);
  }
}

void add_and_rectify(const float* a, const float* b, std::size_t count, float* out) {
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector sum = hn::Add(load_some(a + i, count - i), load_some(b + i, count - i));
    store_some(activate(Activation::relu, sum), out + i, count - i);
  }
}

void widen_row(const HostMatrix& matrix, std::size_t row, float* out) {
  with_stored_type(matrix.type, [&](auto stored) HWY_ATTR {
    using T = decltype(stored);
    const std::size_t count = matrix.shape.columns;
    const std::byte* from = static_cast<const std::byte*>(matrix.data) + row * count * sizeof(T);
    std::size_t i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      hn::StoreU(load_widened<T>(kFloats, from + i * sizeof(T)), kFloats, out + i);
    }
    for (; i < count; ++i) out[i] = widen_one<T>(from + i * sizeof(T));
  });
}

std::int32_t index_of_largest(const float* values, std::size_t count) {
  Vector top = splat(values[0]);
  Vector poison = hn::Zero(kFloats);  // Stays zero unless a value is infinite or not a number.
  for (std::size_t i = 0; i < count; i += kLanes) {
    const Vector v = load_some(values + i, count - i, values[0]);
    top = hn::Max(top, v);
    poison = hn::Add(poison, hn::Mul(v, hn::Zero(kFloats)));
  }
  if (std::isnan(sum_of(poison))) return -1;
  return static_cast<std::int32_t>(std::find(values, values + count, largest_of(top)) - values);
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {

HWY_EXPORT(normalize);
void normalize(Workspace& workspace, const Norm& norm) {
  HWY_DYNAMIC_DISPATCH(normalize)(workspace, norm);
}

HWY_EXPORT(rotate_row);
void rotate_row(const float* x, std::size_t columns, const float* table_row, std::size_t turned,
                std::size_t head_size, float* out) {
  HWY_DYNAMIC_DISPATCH(rotate_row)(x, columns, table_row, turned, head_size, out);
}

HWY_EXPORT(gate_row);
void gate_row(const float* x, const float* gates, std::size_t count, Activation activation,
              float* out) {
  HWY_DYNAMIC_DISPATCH(gate_row)(x, gates, count, activation, out);
}

HWY_EXPORT(add_and_rectify);
void add_and_rectify(const float* a, const float* b, std::size_t count, float* out) {
  HWY_DYNAMIC_DISPATCH(add_and_rectify)(a, b, count, out);
}

HWY_EXPORT(widen_row);
void widen_row(const HostMatrix& matrix, std::size_t row, float* out) {
  HWY_DYNAMIC_DISPATCH(widen_row)(matrix, row, out);
}

HWY_EXPORT(index_of_largest);
std::int32_t index_of_largest(const float* values, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(index_of_largest)(values, count);
}

}  // namespace hushpage::cpu
#endif
