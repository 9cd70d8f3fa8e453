#include "models/ppocr/line_finder.h"

namespace hushpage::ppocr {
namespace {

// The neck adds each excited picture to the plain one.
constexpr float kSlope = 0.2F;
constexpr float kBase = 1;

void read_channels(const Config& list, std::array<float, 3>& values) {
  const std::vector<Config> items = list.items();
  for (std::size_t i = 0; i < values.size() && !items.empty(); ++i)
    values[i] = static_cast<float>(items[std::min(i, items.size() - 1)].number());
}

}  // namespace

LineFinder::LineFinder(const Checkpoint& checkpoint, std::shared_ptr<Ops> ops)
    : LineFinder(checkpoint.config(kConfigFile), map_weights(checkpoint.folder), std::move(ops)) {
  const Config processor = checkpoint.config("preprocessor_config.json");
  read_channels(processor["image_mean"], means_);
  read_channels(processor["image_std"], deviations_);
}

LineFinder::LineFinder(const Config& config, const StoredTensors& tensors, std::shared_ptr<Ops> ops)
    : ops_(std::move(ops)),
      backbone_(Weights(*ops_, tensors)["model"]["backbone"], config["backbone_config"]) {
  config["interpolate_mode"].expect_text("nearest");
  const auto size = [&](const char* key, std::size_t usual) {
    return config[key] ? config[key].size() : usual;
  };
  const std::size_t width = size("neck_out_channels", 96);
  const std::size_t quarter = width / 4;
  const std::size_t side = size("dilated_kernel_size", 7);
  const auto excitation = [&](const Weights& w, std::size_t channels) {
    return SqueezeExcitation(w["conv1"], w["conv2"], channels, size("reduction", 4));
  };
  const Weights w(*ops_, tensors);
  for (std::size_t i = 0; i < 4; ++i) {
    const Weights insert = w["model"]["neck"]["insert_conv"][i];
    const Weights input = w["model"]["neck"]["input_conv"][i];
    levels_.push_back({{insert["in_conv"], {backbone_.channels(i), width}},
                       excitation(insert["squeeze_excitation_block"], width),
                       {input["depthwise_convolution"],
                        {width, width, {side, side}, {}, Filter::Kind::depthwise}},
                       {input["pointwise_convolution"], {width, quarter}},
                       excitation(input["squeeze_excitation_module"], quarter)});
  }
  head_ = {
      normed(w["head"]["conv_down"], {width, quarter, {3, 3}}),
      normed(w["head"]["conv_up"], {quarter, quarter, {2, 2}, {2, 2}, Filter::Kind::transposed}),
      {w["head"]["conv_final"], {quarter, 1, {2, 2}, {2, 2}, Filter::Kind::transposed}}};
}

FeatureMap LineFinder::neck(std::vector<FeatureMap> stages) const {
  Ops& ops = *ops_;
  std::vector<Tensor> parts;
  for (std::size_t i = stages.size(); i-- > 0;) {
    const Level& level = levels_[i];
    FeatureMap& x = stages[i];
    x = level.insert_excitation(ops, level.insert(ops, x), kSlope, kBase);
    if (i + 1 < stages.size()) x = nn::enlarge(ops, stages[i + 1], 2, x.values);
    const FeatureMap part =
        level.excitation(ops, level.pointwise(ops, level.depthwise(ops, x)), kSlope, kBase);
    parts.push_back(i == 0 ? part.values : nn::enlarge(ops, part, std::size_t{1} << i).values);
  }
  return {ops.join_columns(parts), stages[0].grid};
}

// Each pixel of `x` becomes four by four: its quarters in turn, and within each the same again.
Tensor LineFinder::head(const FeatureMap& x) const {
  Ops& ops = *ops_;
  const Tensor quarters =
      head_[1](ops, head_[0](ops, x, Activation::relu), Activation::relu).values;
  return head_[2](ops, {ops.reshape(quarters, quarters.columns() / 4), {quarters.rows(), 4}},
                  Activation::sigmoid)
      .values;
}

std::vector<float> LineFinder::find(const GreyImage& image) const {
  std::vector<float> pixels;
  pixels.reserve(3 * image.bytes.size());
  for (const std::uint8_t tone : image.bytes) {
    for (const std::size_t c : {2, 1, 0})  // It takes blue first.
      pixels.push_back((static_cast<float>(tone) / 255 - means_[c]) / deviations_[c]);
  }
  const std::vector<float> nested = std::move(nn::run_on_pixels(
      *ops_, "line_finder", pixels, {image.height, image.width},
      [&](const FeatureMap& x) { return std::vector{head(neck(backbone_(*ops_, x)))}; })[0]);
  std::vector<float> probabilities;
  probabilities.reserve(nested.size());
  for (std::size_t y = 0; y < image.height; ++y) {
    for (std::size_t x = 0; x < image.width; ++x) {
      const std::size_t block = y / 4 * (image.width / 4) + x / 4;
      probabilities.push_back(
          nested[16 * block + y / 2 % 2 * 8 + x / 2 % 2 * 4 + y % 2 * 2 + x % 2]);
    }
  }
  return probabilities;
}

}  // namespace hushpage::ppocr
