// The kernels, at granite-docling's shapes.

#include <benchmark/benchmark.h>

#include <bit>
#include <numeric>
#include <random>

#include "ops/cpu/cpu_ops.h"

namespace hushpage {
namespace {

constexpr auto kRate = benchmark::Counter::kIsIterationInvariantRate;

std::size_t size_at(const benchmark::State& state, std::size_t index) { return state.range(index); }

std::vector<float> random_floats(std::size_t count) {
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<float> values(count);
  for (float& value : values) value = uniform(random);
  return values;
}

Tensor random_input(Ops& ops, Shape shape) {
  return ops.upload_floats(random_floats(shape.size()), shape.columns);
}

// Copies at different addresses, so that a product finds its weight in no cache, as in a model.
std::vector<Tensor> random_weights(Ops& ops, Shape shape, std::size_t total_bytes) {
  std::vector<std::uint16_t> bf16;
  for (const float value : random_floats(shape.size()))
    bf16.push_back(std::bit_cast<std::uint32_t>(value) >> 16);
  std::vector<Tensor> weights;
  while (weights.size() * shape.size() * 2 < total_bytes) {
    const auto copy = std::make_shared<std::vector<std::uint16_t>>(bf16);
    weights.push_back(ops.bind({copy->data(), shape, ElementType::bf16}, copy));
  }
  return weights;
}

template <typename Work>
void repeat_in_pass(benchmark::State& state, Ops& ops, Workload workload, const Work& work) {
  ops.run({"benchmark", workload}, [&](std::span<const Tensor>) {
    while (state.KeepRunning()) work();
    return std::vector<Tensor>();
  });
}

void packed_product(benchmark::State& state) {
  const Shape input{size_at(state, 0), size_at(state, 1)};
  const Shape weight{size_at(state, 2), input.columns};
  const auto ops = make_cpu_ops({0, state.range(3) != 0});
  const Precision precision = state.range(3) == 8 ? Precision::coarse : Precision::fine;
  const Tensor x = random_input(*ops, input);
  const std::vector<Tensor> weights = random_weights(*ops, weight, 64 << 20);
  // Integer copies are made at the first use.
  ops->run({"benchmark"}, [&](std::span<const Tensor>) {
    for (const Tensor& each : weights) ops->linear(x, each, {}, {}, precision);
    return std::vector<Tensor>();
  });
  std::size_t turn = 0;
  repeat_in_pass(state, *ops, Workload::bulk,
                 [&] { ops->linear(x, weights[turn++ % weights.size()], {}, {}, precision); });
  state.counters["flops"] = {2.0 * static_cast<double>(input.rows * weight.size()), kRate};
}
// The last argument is the width of the integers, or 0 for FP32.
BENCHMARK(packed_product)
    ->ArgsProduct({{1024}, {768}, {768, 3072}, {0, 16, 8}})
    ->ArgsProduct({{1024}, {3072}, {768}, {0, 16, 8}})
    ->UseRealTime();

void vision_attention(benchmark::State& state) {
  const Heads heads{12, 12, 64};
  const Shape shape{size_at(state, 0), 768};
  const auto ops = make_cpu_ops({0, state.range(1) != 0});
  const Tensor x = random_input(*ops, shape);
  repeat_in_pass(state, *ops, Workload::bulk, [&] { ops->attention(x, x, x, heads); });
  state.counters["flops"] = {4.0 * static_cast<double>(shape.rows * shape.size()), kRate};
}
BENCHMARK(vision_attention)->ArgsProduct({{256, 1024, 14000}, {0, 16}})->UseRealTime();

// One decoder step's attention, at 2,000 positions.
void cached_attention(benchmark::State& state) {
  const CacheShape shape{30, {9, 3, 64}, 1, 2001};
  const auto ops = make_cpu_ops(0);
  const auto cache = ops->make_cache(shape);
  const auto step = [&](std::size_t first, std::size_t rows) {
    std::vector<std::int32_t> positions(rows);
    std::iota(positions.begin(), positions.end(), first);
    const Pass pass{
        "benchmark",
        Workload::step,
        {random_input(*ops, {rows, 576}), random_input(*ops, {rows, 192}),
         ops->upload_integers(std::vector<std::int32_t>(rows)), ops->upload_integers(positions)},
        cache.get()};
    ops->run(pass, [&](std::span<const Tensor> in) {
      for (std::size_t layer = 0; layer < shape.layers; ++layer) {
        ops->cached_attention(in[0], in[1], in[1], shape.heads, layer, in[2], in[3]);
      }
      return std::vector<Tensor>();
    });
  };
  step(0, 2000);
  while (state.KeepRunning()) {
    step(2000, 1);
    cache->roll_back(0, 2000);
  }
  state.counters["bytes"] = {2000.0 * 30 * 2 * 192 * sizeof(float), kRate};
}
BENCHMARK(cached_attention)->UseRealTime();

void streamed_product(benchmark::State& state) {
  const Shape weight{1536, 576};
  const auto ops = make_cpu_ops(0);
  const Tensor x = random_input(*ops, {size_at(state, 0), weight.columns});
  const std::vector<Tensor> weights = random_weights(*ops, weight, 328'000'000);
  repeat_in_pass(state, *ops, Workload::step, [&] {
    for (const Tensor& each : weights) ops->linear(x, each);
  });
  state.counters["bytes"] = {2.0 * static_cast<double>(weights.size() * weight.size()), kRate};
}
BENCHMARK(streamed_product)->Arg(1)->Arg(6)->Arg(16)->Unit(benchmark::kMillisecond)->UseRealTime();

}  // namespace
}  // namespace hushpage
