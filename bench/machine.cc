// The machine's own limits, on all usable CPUs: FP32 multiply-adds, and reads from memory.

#include <benchmark/benchmark.h>

#include <algorithm>

#include "base/thread_pool.h"
#include "ops/cpu/buffer_pool.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/machine.cc"
#include <hwy/foreach_target.h>

#include "ops/cpu/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hushpage::cpu::HWY_NAMESPACE {

// Enough independent chains to hide the latency. Returns the number of operations.
double multiply_add(float seed) {
  constexpr std::size_t kChains = 12;
  constexpr std::size_t kRounds = 1 << 20;
  Vector chains[kChains];
#pragma GCC unroll 12
  for (std::size_t i = 0; i < kChains; ++i) chains[i] = splat(seed + static_cast<float>(i));
  for (std::size_t round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (Vector& chain : chains) chain = hn::MulAdd(chain, splat(seed), splat(seed));
  }
#pragma GCC unroll 12
  for (const Vector& chain : chains) benchmark::DoNotOptimize(sum_of(chain));
  return 2.0 * kChains * kRounds * kLanes;
}

// Our register tile with all its operands in L1: the most that a product could reach.
double repeat_tile(float seed) {
  constexpr std::size_t kDepth = 4096 / kPanelWidth;
  constexpr std::size_t kRounds = 4096;
  HWY_ALIGN float operands[kDepth * (kPanelWidth + kTileRows)];
  HWY_ALIGN float out[kTileRows * kPanelWidth];
  std::ranges::fill(operands, seed);
  const float* left = operands + kDepth * kPanelWidth;
  Tile tile{left, kDepth, operands, kDepth, out, kPanelWidth, left};
  benchmark::DoNotOptimize(tile);  // The kernels' sizes are not constants either.
  for (std::size_t round = 0; round < kRounds; ++round) {
    multiply_tile(kTileRows, tile);
    benchmark::DoNotOptimize(out[0]);
  }
  return 2.0 * kRounds * kTileRows * kDepth * kPanelWidth;
}

// Several streams at once keep more reads in flight than one does.
void read_floats(const float* values, std::size_t count) {
  constexpr std::size_t kStreams = 4;
  Vector sums[kStreams] = {splat(0), splat(0), splat(0), splat(0)};
  for (std::size_t i = 0; i < count / kStreams; i += kLanes) {
#pragma GCC unroll 4
    for (std::size_t s = 0; s < kStreams; ++s) {
      sums[s] = hn::Add(sums[s], hn::Load(kFloats, values + s * (count / kStreams) + i));
    }
  }
  benchmark::DoNotOptimize(sum_of(hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]))));
}

}  // namespace hushpage::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hushpage::cpu {
namespace {

HWY_EXPORT(multiply_add);
HWY_EXPORT(repeat_tile);
HWY_EXPORT(read_floats);

void measure_arithmetic(benchmark::State& state, double (*work)(float)) {
  ThreadPool threads(0);
  const volatile float seed = 0.5F;  // Under GCC 12, DoNotOptimize can garble a float.
  const double operations = work(seed);
  const std::size_t tasks = 8 * threads.size();
  while (state.KeepRunning()) {
    threads.run(tasks, [&](std::size_t, std::size_t) { work(seed); });
  }
  state.counters["flops"] = {operations * static_cast<double>(tasks),
                             benchmark::Counter::kIsIterationInvariantRate};
}

void peak_arithmetic(benchmark::State& state) {
  measure_arithmetic(state, HWY_DYNAMIC_DISPATCH(multiply_add));
}
BENCHMARK(peak_arithmetic)->UseRealTime();

void tile_in_l1(benchmark::State& state) {
  measure_arithmetic(state, HWY_DYNAMIC_DISPATCH(repeat_tile));
}
BENCHMARK(tile_in_l1)->UseRealTime();

void peak_memory(benchmark::State& state) {
  constexpr std::size_t kTasks = 128;
  constexpr std::size_t kTaskFloats = 1 << 20;
  ThreadPool threads(0);
  const Buffer values = allocate_floats(kTasks * kTaskFloats);
  std::fill_n(values.get(), kTasks * kTaskFloats, 1.0F);
  while (state.KeepRunning()) {
    threads.run(kTasks, [&](std::size_t task, std::size_t) {
      HWY_DYNAMIC_DISPATCH(read_floats)(values.get() + task * kTaskFloats, kTaskFloats);
    });
  }
  state.counters["bytes"] = {kTasks * kTaskFloats * sizeof(float),
                             benchmark::Counter::kIsIterationInvariantRate};
}
BENCHMARK(peak_memory)->UseRealTime();

}  // namespace
}  // namespace hushpage::cpu
#endif
