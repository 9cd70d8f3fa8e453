#include "models/qwen3_5/config.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "checkpoint/config.h"

namespace hushpage::qwen3_5 {
namespace {

float number_or(const Config& value, double if_absent) {
  return static_cast<float>(value ? value.number() : if_absent);
}

void expect_number(const Config& value, double expected) {
  for (const Config& item : value.items()) {
    if (std::abs(item.number() - expected) > 1e-9)
      item.reject(concat("is supported only as ", expected));
  }
}

VisionConfig read_vision(const Config& json) {
  json["hidden_act"].expect_text("gelu_pytorch_tanh");
  expect_number(json["in_channels"], 3);
  expect_number(json["patch_size"], kPatchSide);
  expect_number(json["spatial_merge_size"], kMergeSide);
  expect_number(json["temporal_patch_size"], kFrames);
  if (!json["deepstack_visual_indexes"].items().empty())
    json["deepstack_visual_indexes"].reject("must be empty");
  const VisionConfig config{
      json["depth"].size(),
      json["hidden_size"].size(),
      json["intermediate_size"].size(),
      json["num_heads"].size(),
      static_cast<std::size_t>(std::sqrt(json["num_position_embeddings"].size())),
      number_or(json["rope_parameters"]["rope_theta"], 1e4)};
  if (config.width % (4 * config.heads) != 0)
    json["num_heads"].reject("must leave heads of a multiple of 4");
  return config;
}

void read_rotary(const Config& json, TextConfig& config) {
  const Config rope = json["rope_parameters"];
  rope["rope_type"].expect_text("default");
  rope["mrope_interleaved"].expect_flag(true);
  const Config factor = rope["partial_rotary_factor"].otherwise(json["partial_rotary_factor"]);
  const double turned = static_cast<double>(config.heads.size) * factor.number();
  if (turned < 2 || turned > static_cast<double>(config.heads.size) || std::fmod(turned, 2) != 0)
    factor.reject("must turn whole pairs of a head");
  config.turned = static_cast<std::size_t>(turned);
  config.rope_theta = static_cast<float>(rope["rope_theta"].number());
  const std::vector<Config> sections = rope["mrope_section"].items();
  if (sections.size() != 3) rope["mrope_section"].reject("must have three numbers");
  std::ranges::transform(sections, config.sections.begin(), &Config::index);
  constexpr std::size_t kUsualPositions = 32'768;
  config.positions =
      json["max_position_embeddings"] ? json["max_position_embeddings"].size() : kUsualPositions;
}

TextConfig read_text(const Config& json) {
  json["hidden_act"].expect_text("silu");
  json["attention_bias"].expect_flag(false);
  json["attn_output_gate"].expect_flag(true);
  TextConfig config{json["vocab_size"].size(), json["hidden_size"].size(),
                    json["intermediate_size"].size()};
  for (const Config& type : json["layer_types"].items()) {
    config.is_recurrent.push_back(type.text() == "linear_attention");
    if (!config.is_recurrent.back()) type.expect_text("full_attention");
  }
  if (config.is_recurrent.size() != json["num_hidden_layers"].size() ||
      config.is_recurrent.back()) {
    json["layer_types"].reject("must name every layer, and end in full_attention");
  }
  config.heads = {json["num_attention_heads"].size(), json["num_key_value_heads"].size(),
                  json["head_dim"].size()};
  config.delta_heads = {json["linear_num_key_heads"].size(), json["linear_key_head_dim"].size(),
                        json["linear_num_value_heads"].size(),
                        json["linear_value_head_dim"].size()};
  if (config.heads.queries % config.heads.keys != 0)
    json["num_key_value_heads"].reject("must divide the heads");
  if (config.delta_heads.values % config.delta_heads.keys != 0)
    json["linear_num_key_heads"].reject("must divide the value heads");
  config.convolution_taps = json["linear_conv_kernel_dim"].size();
  config.epsilon = number_or(json["rms_norm_eps"], 1e-6);
  read_rotary(json, config);
  return config;
}

PixelLimits read_pixels(const std::filesystem::path& folder) {
  const Config json =
      Config::of_file(folder / "processor_config.json")["image_processor"].otherwise(
          Config::of_file(folder / "preprocessor_config.json"));
  constexpr int kBicubic = 3;
  expect_number(json["image_mean"], 0.5);
  expect_number(json["image_std"], 0.5);
  expect_number(json["rescale_factor"], 1.0 / 255);
  expect_number(json["resample"], kBicubic);
  PixelLimits limits;
  if (const Config fewest = json["min_pixels"].otherwise(json["size"]["shortest_edge"]))
    limits.fewest = fewest.size();
  if (const Config most = json["max_pixels"].otherwise(json["size"]["longest_edge"]))
    limits.most = most.size();
  return limits;
}

}  // namespace

bool is_qwen3_5(const std::filesystem::path& folder) {
  const Config type = Config::of_file(folder / "config.json")["model_type"];
  return type && type.text() == "qwen3_5";
}

ModelConfig read_config(const std::filesystem::path& folder) {
  const Config json = Config::of_file(folder / "config.json");
  ModelConfig config{read_vision(json["vision_config"]), read_text(json["text_config"]),
                     read_pixels(folder), static_cast<TokenId>(json["image_token_id"].index())};
  config.text.tied_head =
      json["tie_word_embeddings"].otherwise(json["text_config"]["tie_word_embeddings"]).flag(false);
  // text_config's own end token is stale in the published checkpoints.
  for (const Config& token :
       Config::of_file(folder / "generation_config.json")["eos_token_id"].items()) {
    config.end_tokens.push_back(static_cast<TokenId>(token.index()));
  }
  return config;
}

}  // namespace hushpage::qwen3_5
