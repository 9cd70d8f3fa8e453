#include "models/ppocr/line_reader.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.h"

namespace hushpage::ppocr {
namespace {

// Several maxima at once, since one alone waits for each comparison.
std::size_t likeliest(std::span<const float> logits) {
  std::array<float, 16> tops{};
  tops.fill(logits[0]);
  const std::size_t whole = logits.size() / tops.size() * tops.size();
  for (std::size_t i = 0; i < whole; i += tops.size()) {
    for (std::size_t lane = 0; lane < tops.size(); ++lane)
      tops[lane] = logits[i + lane] > tops[lane] ? logits[i + lane] : tops[lane];
  }
  for (const float logit : logits.subspan(whole)) tops[0] = std::max(tops[0], logit);
  return (std::ranges::find(logits, std::ranges::max(tops)) - logits.begin()) % logits.size();
}

float probability_of(float top, std::span<const float> logits) {
  // Nearly all are so unlikely that their sum would not show.
  constexpr float kNegligible = 16;
  float sum = 0;
  for (const float logit : logits) {
    if (logit > top - kNegligible) sum += std::exp(logit - top);
  }
  return 1 / sum;
}

}  // namespace

LineReader::LineReader(const Checkpoint& checkpoint, std::shared_ptr<Ops> ops)
    : LineReader(checkpoint.config(kConfigFile), map_weights(checkpoint.folder), std::move(ops)) {
  const Config list = checkpoint.config("preprocessor_config.json")["character_list"];
  for (const Config& character : list.items()) alphabet_.push_back(character.text());
  if (alphabet_.size() + 1 == head_.weight.rows()) alphabet_.emplace_back(" ");
  if (alphabet_.size() < head_.weight.rows()) list.reject("is shorter than the network's head");
}

LineReader::LineReader(const Config& config, const StoredTensors& tensors, std::shared_ptr<Ops> ops)
    : ops_(std::move(ops)),
      backbone_(Weights(*ops_, tensors)["model"]["backbone"], config["backbone_config"]),
      width_(config["hidden_size"].size()),
      epsilon_(
          static_cast<float>(config["layer_norm_eps"] ? config["layer_norm_eps"].number() : 1e-6)),
      norm_(Weights(*ops_, tensors)["head"]["encoder"]["norm"], width_, epsilon_),
      head_(Weights(*ops_, tensors)["head"]["head"], width_, config["head_out_channels"].size(),
            nn::Bias::present) {
  config["hidden_act"].expect_text("silu");
  if (head_.weight.type() != ElementType::f32) fail(ErrorCode::model, "its weights must be F32");
  const std::size_t count = config["num_attention_heads"].size();
  if (width_ % count != 0) config["num_attention_heads"].reject("must divide hidden_size");
  heads_ = {count, count, width_ / count};
  const Weights w = Weights(*ops_, tensors)["head"]["encoder"];
  const Sides window =
      config["conv_kernel_size"] ? sides_of(config["conv_kernel_size"]) : Sides{1, 7};
  for (const Filter& filter :
       {Filter{backbone_.channels(3), width_}, Filter{backbone_.channels(3), width_},
        Filter{width_, width_, window, {}, Filter::Kind::depthwise}})
    convolutions_.push_back(normed(w["conv_block"][convolutions_.size()], filter));
  const auto hidden =
      static_cast<std::size_t>(static_cast<double>(width_) * config["mlp_ratio"].number());
  const nn::Bias has_bias = config["qkv_bias"].flag(true) ? nn::Bias::present : nn::Bias::absent;
  for (std::size_t i = 0; i < config["depth"].size(); ++i) {
    const Weights layer = w["svtr_block"][i];
    layers_.push_back({{layer["layer_norm1"], width_, epsilon_},
                       {layer["layer_norm2"], width_, epsilon_},
                       {layer["self_attn"]["qkv"], width_, 3 * width_, has_bias},
                       {layer["self_attn"]["projection"], width_, width_, nn::Bias::present},
                       {layer["mlp"]["fc1"], width_, hidden, nn::Bias::present},
                       {layer["mlp"]["fc2"], hidden, width_, nn::Bias::present}});
  }
}

Tensor LineReader::encode(const FeatureMap& pixels) const {
  constexpr Activation kSilu = Activation::silu;
  Ops& ops = *ops_;
  const FeatureMap features =
      nn::pool(ops, backbone_(ops, pixels).back(), {3, 2}, {3, 2}, Pooling::mean);
  const FeatureMap reduced = convolutions_[1](ops, features, kSilu);
  Tensor x = convolutions_[2](ops, reduced, kSilu, reduced.values).values;
  for (const Layer& layer : layers_) {
    const Tensor mixed = layer.qkv(ops, layer.before_attention(ops, x));
    const auto third = [&](std::size_t i) {
      return ops.columns(mixed, i * width_, width_, 3 * width_);
    };
    x = layer.projection(ops, ops.attention(third(0), third(1), third(2), heads_), {.residual = x});
    x = layer.narrow(ops, layer.widen(ops, layer.before_mlp(ops, x), {.activation = kSilu}),
                     {.residual = x});
  }
  return convolutions_[0](ops, features, kSilu, norm_(ops, x)).values;
}

std::vector<Character> LineReader::read(const GreyImage& line) const {
  std::vector<float> pixels;
  pixels.reserve(3 * line.bytes.size());
  for (const std::uint8_t tone : line.bytes)
    pixels.insert(pixels.end(), 3, static_cast<float>(tone) / 127.5F - 1);
  const auto network = [&](const FeatureMap& input) {
    const Tensor x = encode(input);
    // As a convolution, the large head is packed once and not for each line.
    return std::vector{ops_->convolve(x, {{1, x.rows()}}, head_.weight, head_.bias)};
  };
  const std::vector<float> logits = std::move(
      nn::run_on_pixels(*ops_, "line_reader", pixels, {line.height, line.width}, network)[0]);
  const std::size_t choices = head_.weight.rows();
  std::vector<Character> characters;
  for (std::size_t step = 0, last = 0; step < logits.size() / choices; ++step) {
    const std::span row = std::span(logits).subspan(step * choices, choices);
    const std::size_t choice = likeliest(row);
    if (!std::isfinite(row[choice])) fail(ErrorCode::model, "PP-OCR's weights are damaged");
    if (choice != 0 && choice != last)
      characters.push_back({alphabet_[choice], (static_cast<double>(step) + 0.5) * kStep,
                            probability_of(row[choice], row)});
    last = choice;
  }
  return characters;
}

}  // namespace hushpage::ppocr
