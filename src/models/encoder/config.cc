#include "models/encoder/config.h"

#include <string>

namespace hushpage::encoder {
namespace {

// DeBERTa writes -1 for "none".
std::size_t count_or_zero(const Config& value) {
  return value && value.number() > 0 ? value.size() : 0;
}

void read_relative_positions(const Config& json, EncoderConfig& config) {
  for (const char* key : {"relative_attention", "share_att_key"}) {
    if (!json[key].flag(false)) json[key].reject("must be true");
  }
  std::string terms;
  for (const Config& term : json["pos_att_type"].items()) terms += term.text() + "|";
  if (terms.find("c2p") == std::string::npos || terms.find("p2c") == std::string::npos) {
    json["pos_att_type"].reject("must hold both c2p and p2c");
  }
  if (count_or_zero(json["conv_kernel_size"]) != 0) json["conv_kernel_size"].reject("must be 0");

  config.max_distance = count_or_zero(json["max_relative_positions"]);
  if (config.max_distance == 0) config.max_distance = config.positions;
  const std::size_t buckets = count_or_zero(json["position_buckets"]);
  config.span = buckets != 0 ? buckets : config.max_distance;
  config.log_from = buckets / 2;
  if (config.max_distance <= config.log_from + 1) json["position_buckets"].reject("is too large");
  config.norms_positions =
      json["norm_rel_ebd"] && json["norm_rel_ebd"].text().find("layer_norm") != std::string::npos;
  if (!json["position_biased_input"].flag(true)) config.positions = 0;
}

}  // namespace

std::optional<Family> family_of(const Config& json) {
  const std::string type = json["model_type"] ? json["model_type"].text() : "";
  if (type == "bert") return Family::bert;
  if (type == "roberta" || type == "xlm-roberta") return Family::roberta;
  return type == "deberta-v2" ? std::optional(Family::deberta) : std::nullopt;
}

EncoderConfig read_config(const Config& json) {
  const std::optional<Family> family = family_of(json);
  if (!family)
    json["model_type"].reject("is " + json["model_type"].text() +
                              "; a detector is GLiNER2, BERT, RoBERTa, XLM-RoBERTa or DeBERTa-v2");
  EncoderConfig config{*family};
  const bool is_deberta = config.family == Family::deberta;
  json["hidden_act"].expect_text("gelu");
  json["position_embedding_type"].expect_text("absolute");
  json["is_decoder"].expect_flag(false);

  config.vocabulary = json["vocab_size"].size();
  config.width = json["hidden_size"].size();
  config.hidden = json["intermediate_size"].size();
  config.layers = json["num_hidden_layers"].size();
  config.heads = json["num_attention_heads"].size();
  if (config.width % config.heads != 0) json["num_attention_heads"].reject("must divide the width");
  config.epsilon = is_deberta ? 1e-7F : 1e-12F;
  if (json["layer_norm_eps"]) config.epsilon = static_cast<float>(json["layer_norm_eps"].number());
  config.positions = json["max_position_embeddings"].size();
  config.token_types = is_deberta ? 0 : 2;
  if (json["type_vocab_size"]) config.token_types = json["type_vocab_size"].index();
  if (config.family == Family::roberta) {
    config.first_position = (json["pad_token_id"] ? json["pad_token_id"].index() : 1) + 1;
  }
  if (is_deberta) read_relative_positions(json, config);
  return config;
}

}  // namespace hushpage::encoder
