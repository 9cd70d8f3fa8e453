#include "models/ppocr/backbone.h"

#include <array>

namespace hushpage::ppocr {
namespace {

std::vector<Config> items_of(const Config& list, std::size_t count) {
  std::vector<Config> items = list.items();
  if (items.size() != count) list.reject("must have " + std::to_string(count) + " items");
  return items;
}

}  // namespace

Convolution normed(const Weights& w, const Filter& filter) {
  return {w["convolution"], filter, w[w.has("norm.weight") ? "norm" : "normalization"]};
}

Sides sides_of(const Config& sides) {
  const std::vector<Config> items = sides.items();
  if (items.empty()) sides.reject("is missing");
  return {items.front().size(), items.back().size()};
}

SqueezeExcitation::SqueezeExcitation(const Weights& first, const Weights& second,
                                     std::size_t channels, std::size_t reduction)
    : squeeze(first, {channels, std::max<std::size_t>(channels / reduction, 1)}),
      expand(second, {std::max<std::size_t>(channels / reduction, 1), channels}) {}

FeatureMap SqueezeExcitation::operator()(Ops& ops, const FeatureMap& x, float slope,
                                         float base) const {
  const FeatureMap mean = nn::pool(ops, x, x.grid, x.grid, Pooling::mean);
  const FeatureMap gates = expand(ops, squeeze(ops, mean, Activation::relu));
  return {ops.excite(x.values, gates.values, slope, base), x.grid};
}

// Its settings are the window, the inputs, the outputs, the stride and whether it has excitation.
Backbone::Block Backbone::block_of(const Weights& w, const Config& settings, std::size_t inputs,
                                   std::size_t reduction) {
  const std::vector<Config> items = items_of(settings, 5);
  const std::size_t outputs = items[2].size();
  const Filter token{inputs, inputs, sides_of(items[0]), sides_of(items[3]),
                     Filter::Kind::depthwise};
  const bool has_residual = inputs == outputs && token.stride.size() == 1;
  Block block{has_residual ? Convolution(w["token_conv"], token) : normed(w["token_conv"], token),
              {},
              normed(w["channel_conv1"], {inputs, 2 * inputs}),
              normed(w["channel_conv2"], {2 * inputs, outputs}),
              outputs,
              has_residual};
  const Weights layers = w["token_squeeze_excitation"]["convolutions"];
  if (items[4].flag(false))
    block.excitation.emplace(layers[std::size_t{0}], layers[2], inputs, reduction);
  return block;
}

Backbone::Backbone(const Weights& w, const Config& config) {
  config["model_type"].expect_text("pp_lcnet_v4");
  config["stem_type"].expect_text("large");
  config["hidden_act"].expect_text("relu");
  config["use_learnable_affine_block"].expect_flag(false);
  const std::vector<Config> widths = items_of(config["stem_channels"], 3);
  const std::size_t middle = widths[1].size();
  std::size_t channels = widths[2].size();
  const Weights first = w["encoder"]["convolution"];
  stem_ = {normed(first["stem1"], {3, middle, {3, 3}, {2, 2}}),
           normed(first["stem2a"], {middle, middle / 2, {2, 2}}),
           normed(first["stem2b"], {middle / 2, middle, {2, 2}}),
           normed(first["stem3"], {2 * middle, middle, {3, 3}, {2, 2}}),
           normed(first["stem4"], {middle, channels})};
  const std::size_t reduction = config["reduction"] ? config["reduction"].size() : 4;
  for (const Config& stage : items_of(config["block_configs"], 4)) {
    const Weights scope = w["encoder"]["blocks"][stages_.size()]["blocks"];
    std::vector<Block>& blocks = stages_.emplace_back();
    for (const Config& settings : stage.items()) {
      blocks.push_back(block_of(scope[blocks.size()], settings, channels, reduction));
      channels = blocks.back().outputs;
    }
    if (blocks.empty()) stage.reject("has no block");
  }
}

FeatureMap Backbone::stem(Ops& ops, const FeatureMap& pixels) const {
  constexpr Activation kRelu = Activation::relu;
  FeatureMap x = stem_[0](ops, pixels, kRelu);
  x.values = ops.join_columns(std::array{nn::pool(ops, x, {2, 2}, {}, Pooling::largest).values,
                                         stem_[2](ops, stem_[1](ops, x, kRelu), kRelu).values});
  return stem_[4](ops, stem_[3](ops, x, kRelu), kRelu);
}

std::vector<FeatureMap> Backbone::operator()(Ops& ops, const FeatureMap& pixels) const {
  std::vector<FeatureMap> results;
  FeatureMap x = stem(ops, pixels);
  for (const std::vector<Block>& stage : stages_) {
    for (const Block& block : stage) {
      x = block.token(ops, x);
      if (block.excitation) x = (*block.excitation)(ops, x, 1.0F / 6, 0);
      x = block.narrow(ops, block.widen(ops, x, Activation::gelu), Activation::none,
                       block.has_residual ? x.values : Tensor());
    }
    results.push_back(x);
  }
  return results;
}

}  // namespace hushpage::ppocr
