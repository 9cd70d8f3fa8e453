#include "models/granite_docling/llama.h"

namespace hushpage::granite_docling {

using nn::Bias;

DecoderLayer::DecoderLayer(const Weights& w, const TextConfig& config, std::size_t layer_index)
    : attention_norm(w["input_layernorm"], config.width, config.epsilon),
      mlp_norm(w["post_attention_layernorm"], config.width, config.epsilon),
      query(w["self_attn.q_proj"], config.width, config.heads.queries * config.heads.size,
            Bias::absent),
      key(w["self_attn.k_proj"], config.width, config.heads.keys * config.heads.size, Bias::absent),
      value(w["self_attn.v_proj"], config.width, config.heads.keys * config.heads.size,
            Bias::absent),
      out(w["self_attn.o_proj"], config.heads.queries * config.heads.size, config.width,
          Bias::absent),
      mlp(w["mlp"], config.width, config.mlp_width),
      heads(config.heads),
      index(layer_index) {}

// Its products keep Precision::fine. With 8 bits, three to four times as many tokens and boxes
// changed, among them a table's cells and the end of a list.
Tensor DecoderLayer::operator()(Ops& ops, Tensor x, const RowPlaces& places) const {
  Tensor h = attention_norm(ops, x);
  const Tensor queries = ops.rotate(query(ops, h), places.rotary_table);
  const Tensor keys = ops.rotate(key(ops, h), places.rotary_table);
  h = ops.cached_attention(queries, keys, value(ops, h), heads, index, places.sequences,
                           places.positions);
  x = out(ops, h, {.residual = x});
  return mlp(ops, mlp_norm(ops, x), x);
}

Llama::Llama(const Weights& w, const TextConfig& text_config)
    : config(text_config),
      embeddings(
          w["model.text_model.embed_tokens"].bind("weight", {config.vocabulary, config.width})),
      head(config.tied_head ? embeddings
                            : w["lm_head"].bind("weight", {config.vocabulary, config.width})),
      final_norm(w["model.text_model.norm"], config.width, config.epsilon) {
  for (std::size_t i = 0; i < config.layers; ++i) {
    layers.emplace_back(w["model.text_model.layers"][i], config, i);
  }
}

RowPlaces Llama::place(Ops& ops, const Tensor& sequences, const Tensor& positions) const {
  return {sequences, positions, ops.rotary_table(positions, config.heads.size, config.rope_theta)};
}

Tensor Llama::operator()(Ops& ops, Tensor x, const RowPlaces& places) const {
  for (const DecoderLayer& layer : layers) x = layer(ops, std::move(x), places);
  return x;
}

Tensor Llama::next_tokens(Ops& ops, const Tensor& hidden) const {
  return ops.greedy_token(final_norm(ops, hidden), head);
}

CacheShape Llama::cache_shape(std::size_t sequences) const {
  return {config.layers, config.heads, sequences, config.positions};
}

}  // namespace hushpage::granite_docling
