#include "models/qwen3_5/vision.h"

#include <cmath>
#include <numeric>

#include "base/observe.h"

namespace hushpage::qwen3_5 {
namespace {

constexpr float kEpsilon = 1e-6F;
constexpr nn::Bias kBias = nn::Bias::present;
constexpr std::size_t kMerged = kMergeSide * kMergeSide;

// Two neighbouring lines of the table, and the share of the second. Corners are aligned.
struct Between {
  std::size_t low, high;
  float share;
};

Between between(std::size_t index, std::size_t count, std::size_t side) {
  const float place = static_cast<float>(index * (side - 1)) / static_cast<float>(count - 1);
  const auto low = static_cast<std::size_t>(place);
  return {low, std::min(low + 1, side - 1), place - static_cast<float>(low)};
}

}  // namespace

VisionBlock::VisionBlock(const Weights& w, const VisionConfig& config)
    : heads{config.heads, config.heads, config.width / config.heads},
      attention_norm(w["norm1"], config.width, kEpsilon),
      mlp_norm(w["norm2"], config.width, kEpsilon),
      qkv(w["attn.qkv"], config.width, 3 * config.width, kBias),
      out(w["attn.proj"], config.width, config.width, kBias),
      up(w["mlp.linear_fc1"], config.width, config.mlp_width, kBias),
      down(w["mlp.linear_fc2"], config.mlp_width, config.width, kBias) {}

Tensor VisionBlock::operator()(Ops& ops, const Tensor& x, const Tensor& rotary_table) const {
  Tensor h = qkv(ops, attention_norm(ops, x));
  const auto third = [&](std::size_t index) {
    return ops.columns(h, index * x.columns(), x.columns(), h.columns());
  };
  const Tensor queries = ops.rotate(third(0), rotary_table);
  const Tensor keys = ops.rotate(third(1), rotary_table);
  h = third(2);
  h = out(ops, ops.attention(queries, keys, h, heads), {.residual = x});
  return down(ops, up(ops, mlp_norm(ops, h), {.activation = Activation::gelu_tanh}),
              {.residual = h});
}

VisionTower::VisionTower(Ops& ops, const Weights& w, const VisionConfig& config,
                         std::size_t text_width)
    : ops_(ops),
      config_(config),
      patch_weight_(w["patch_embed.proj"].bind(
          "weight", {config.width, Image::kChannels, kFrames, kPatchSide, kPatchSide})),
      patch_bias_(w["patch_embed.proj"].bind("bias", {config.width})),
      merger_norm_(w["merger.norm"], config.width, kEpsilon),
      merger_up_(w["merger.linear_fc1"], kMerged * config.width, kMerged * config.width, kBias),
      merger_down_(w["merger.linear_fc2"], kMerged * config.width, text_width, kBias) {
  for (std::size_t i = 0; i < config.layers; ++i) blocks_.emplace_back(w["blocks"][i], config);
  const Tensor table =
      w["pos_embed"].bind("weight", {config.table_side * config.table_side, config.width});
  std::vector<std::int32_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  positions_ = ops.read_floats(ops.run(
      {"qwen  positions", Workload::bulk, {ops.upload_integers(rows)}},
      [&](std::span<const Tensor> in) { return std::vector{ops.gather(table, in[0])}; })[0]);
}

std::vector<float> VisionTower::resampled_positions(Canvas canvas) const {
  const std::size_t side = config_.table_side;
  const std::size_t width = config_.width;
  std::vector<float> values(canvas.patches() * width);
  for (std::size_t patch = 0; patch < canvas.patches(); ++patch) {
    const Between y = between(canvas.place_of(patch)[0], canvas.rows(), side);
    const Between x = between(canvas.place_of(patch)[1], canvas.columns(), side);
    const auto add = [&](std::size_t row, std::size_t column, float share) {
      const float* corner = &positions_[(row * side + column) * width];
      for (std::size_t i = 0; i < width; ++i) values[patch * width + i] += share * corner[i];
    };
    add(y.low, x.low, (1 - y.share) * (1 - x.share));
    add(y.low, x.high, (1 - y.share) * x.share);
    add(y.high, x.low, y.share * (1 - x.share));
    add(y.high, x.high, y.share * x.share);
  }
  return values;
}

// The first half of the angles follows the patch's row, and the second its column.
std::vector<float> VisionTower::rotary_table(Canvas canvas) const {
  const std::size_t angles = config_.width / config_.heads / 2;
  const std::size_t per_axis = angles / 2;
  std::vector<float> table(canvas.patches() * 2 * angles);
  for (std::size_t i = 0; i < angles; ++i) {
    const float frequency = 1 / std::pow(config_.rope_theta, static_cast<float>(i % per_axis) /
                                                                 static_cast<float>(per_axis));
    for (std::size_t patch = 0; patch < canvas.patches(); ++patch) {
      const float angle = static_cast<float>(canvas.place_of(patch)[i / per_axis]) * frequency;
      table[patch * 2 * angles + i] = std::cos(angle);
      table[patch * 2 * angles + angles + i] = std::sin(angle);
    }
  }
  return table;
}

// A pass for each block, so that a large page shows progress and can be cancelled.
Tensor VisionTower::operator()(Patches patches, const Observer& observer) const {
  const Canvas canvas = patches.canvas;
  Tensor x = ops_.run(
      {"qwen  patches",
       Workload::bulk,
       {ops_.upload_floats(std::exchange(patches.values, {}), kPatchValues),
        ops_.upload_floats(resampled_positions(canvas), config_.width)}},
      [&](std::span<const Tensor> in) {
        return std::vector{ops_.linear(in[0], patch_weight_, patch_bias_, {.residual = in[1]})};
      })[0];
  const Tensor table = ops_.upload_floats(rotary_table(canvas), config_.width / config_.heads);
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    announce(observer, {Stage::vision, i, blocks_.size()});
    x = ops_.run(
        {concat("qwen vision.", i), Workload::bulk, {x, table}},
        [&](std::span<const Tensor> in) { return std::vector{blocks_[i](ops_, in[0], in[1])}; })[0];
  }
  return ops_.run({"qwen vision.merger", Workload::bulk, {x}}, [&](std::span<const Tensor> in) {
    const Tensor joined = ops_.reshape(merger_norm_(ops_, in[0]), kMerged * config_.width);
    return std::vector{
        merger_down_(ops_, merger_up_(ops_, joined, {.activation = Activation::gelu}))};
  })[0];
}

}  // namespace hushpage::qwen3_5
