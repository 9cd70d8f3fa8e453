#include "models/granite_docling/config.h"

#include "base/fail.h"
#include "checkpoint/config.h"

namespace hushpage::granite_docling {
namespace {

std::size_t exact_quotient(std::size_t value, const Config& divisor) {
  if (value % divisor.size() != 0) divisor.reject(concat("must divide ", value));
  return value / divisor.size();
}

VisionConfig read_vision(const Config& model) {
  const Config json = model["vision_config"];
  json["hidden_act"].expect_text("gelu_pytorch_tanh");
  VisionConfig vision;
  vision.width = json["hidden_size"].size();
  // A saved configuration may leave out what equals transformers' default.
  vision.mlp_width = json["intermediate_size"] ? json["intermediate_size"].size() : 3072;
  vision.layers = json["num_hidden_layers"] ? json["num_hidden_layers"].size() : 12;
  const Config heads = json["num_attention_heads"];
  vision.heads = {heads.size(), heads.size(), exact_quotient(vision.width, heads)};
  vision.patch = json["patch_size"].size();
  vision.grid = exact_quotient(json["image_size"].size(), json["patch_size"]);
  vision.shuffle = vision.grid / exact_quotient(vision.grid, model["scale_factor"]);
  vision.epsilon =
      json["layer_norm_eps"] ? static_cast<float>(json["layer_norm_eps"].number()) : 1e-6F;
  return vision;
}

TextConfig read_text(const Config& model) {
  const Config json = model["text_config"];
  json["model_type"].expect_text("llama");
  json["hidden_act"].expect_text("silu");
  json["attention_bias"].expect_flag(false);
  json["mlp_bias"].expect_flag(false);
  // transformers 5 moved the rotary settings.
  const Config rope = json["rope_parameters"].otherwise(json["rope_scaling"]);
  rope["rope_type"].otherwise(rope["type"]).expect_text("default");

  TextConfig text;
  text.width = json["hidden_size"].size();
  text.mlp_width = json["intermediate_size"].size();
  text.layers = json["num_hidden_layers"].size();
  const Config heads = json["num_attention_heads"];
  const Config key_heads = json["num_key_value_heads"].otherwise(heads);
  exact_quotient(heads.size(), key_heads);
  text.heads = {heads.size(), key_heads.size(),
                json["head_dim"] ? json["head_dim"].size() : exact_quotient(text.width, heads)};
  if (text.heads.size % 2 != 0) json["head_dim"].reject("must be even");
  text.vocabulary = json["vocab_size"].size();
  text.positions = json["max_position_embeddings"].size();
  text.epsilon = static_cast<float>(json["rms_norm_eps"].number());
  text.rope_theta = static_cast<float>(rope["rope_theta"].otherwise(json["rope_theta"]).number());
  text.tied_head = model["tie_word_embeddings"].flag(false);
  return text;
}

std::array<float, 3> read_colour(const Config& json) {
  const std::vector<Config> values = json.items();
  if (values.size() != 3) json.reject("must hold three numbers");
  std::array<float, 3> colour{};
  for (std::size_t c = 0; c < 3; ++c) colour[c] = static_cast<float>(values[c].number());
  return colour;
}

TilingConfig read_tiling(const std::filesystem::path& folder, const VisionConfig& vision) {
  // transformers 5 saves this inside the processor's file.
  const Config json =
      Config::of_file(folder / "processor_config.json")["image_processor"].otherwise(
          Config::of_file(folder / "preprocessor_config.json"));
  for (const char* step : {"do_resize", "do_image_splitting", "do_rescale", "do_normalize"}) {
    json[step].expect_flag(true);
  }
  if (json["resample"] && json["resample"].index() != 1)
    json["resample"].reject("must be Lanczos (1)");

  TilingConfig tiling;
  const Config long_edge = json["size"]["longest_edge"];
  const Config tile = json["max_image_size"]["longest_edge"];
  tiling.long_edge = long_edge.size();
  tiling.tile = tile.size();
  if (tiling.long_edge > 4096) long_edge.reject("must be at most 4096");
  if (tiling.tile != vision.grid * vision.patch)
    tile.reject("must be the vision tower's image_size");
  tiling.patch = vision.patch;
  tiling.rescale = json["rescale_factor"].number();
  tiling.mean = read_colour(json["image_mean"]);
  tiling.deviation = read_colour(json["image_std"]);
  return tiling;
}

}  // namespace

ModelConfig read_config(const std::filesystem::path& folder) {
  const Config model = Config::of_file(folder / "config.json");
  if (!model) fail(ErrorCode::model, "config.json is missing");
  model["model_type"].expect_text("idefics3");
  ModelConfig config;
  config.vision = read_vision(model);
  config.text = read_text(model);
  config.tiling = read_tiling(folder, config.vision);
  const Config generation = Config::of_file(folder / "generation_config.json");
  for (const Config& id : generation["eos_token_id"].otherwise(model["eos_token_id"]).items()) {
    config.end_tokens.push_back(static_cast<TokenId>(id.index()));
  }
  return config;
}

}  // namespace hushpage::granite_docling
