#include "models/encoder/encoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"

namespace hushpage::encoder {
namespace {

constexpr nn::Bias kBias = nn::Bias::present;

Tensor bind_table(const Weights& w, std::size_t rows, std::size_t width) {
  return rows == 0 ? Tensor() : w.bind("weight", {rows, width});
}

nn::Linear projection(const Weights& w, const std::string& name, const EncoderConfig& config) {
  return {w["attention.self"][config.family == Family::deberta ? name + "_proj" : name],
          config.width, config.width, kBias};
}

}  // namespace

std::vector<std::int32_t> position_buckets(const EncoderConfig& config, std::size_t length) {
  const auto span = static_cast<int>(config.span);
  const auto middle = static_cast<float>(config.log_from);
  std::vector<std::int32_t> buckets;
  for (int distance = 1 - static_cast<int>(length); distance < static_cast<int>(length);
       ++distance) {
    auto size = static_cast<float>(std::abs(distance));
    if (config.log_from != 0 && size > middle) {
      const float farthest = std::log(static_cast<float>(config.max_distance - 1) / middle);
      size = std::ceil(std::log(size / middle) / farthest * (middle - 1)) + middle;
    }
    const int bucket = static_cast<int>(distance < 0 ? -size : size);
    buckets.push_back(std::clamp(bucket + span, 0, 2 * span - 1));
  }
  return buckets;
}

Embeddings::Embeddings(const Weights& w, const EncoderConfig& config)
    : words(bind_table(w["word_embeddings"], config.vocabulary, config.width)),
      positions(bind_table(w["position_embeddings"], config.positions, config.width)),
      types(bind_table(w["token_type_embeddings"], config.token_types, config.width)),
      norm(w["LayerNorm"], config.width, config.epsilon) {}

Tensor Embeddings::operator()(Ops& ops, const Tensor& tokens, const Tensor& token_positions,
                              const Tensor& token_types) const {
  Tensor x = ops.gather(words, tokens);
  if (types) x = ops.add(x, ops.gather(types, token_types));
  if (positions) x = ops.add(x, ops.gather(positions, token_positions));
  return norm(ops, x);
}

Layer::Layer(const Weights& w, const EncoderConfig& config)
    : heads{config.heads, config.heads, config.width / config.heads},
      // What 8 bits change has been measured on trained BERTs, but on no trained DeBERTa.
      precision(config.family == Family::deberta ? Precision::fine : Precision::coarse_by_row),
      query(projection(w, "query", config)),
      key(projection(w, "key", config)),
      value(projection(w, "value", config)),
      attention_output(w["attention.output.dense"], config.width, config.width, kBias),
      intermediate(w["intermediate.dense"], config.width, config.hidden, kBias),
      output(w["output.dense"], config.hidden, config.width, kBias),
      attention_norm(w["attention.output.LayerNorm"], config.width, config.epsilon),
      output_norm(w["output.LayerNorm"], config.width, config.epsilon) {}

Tensor Layer::attend(Ops& ops, const Tensor& x, const Tensor& lengths,
                     const Tensor& buckets) const {
  const Tensor queries = query(ops, x, {}, precision);
  const Tensor keys = key(ops, x, {}, precision);
  const Tensor values = value(ops, x, {}, precision);
  if (!position_keys) return ops.attention(queries, keys, values, heads, lengths);
  return ops.disentangled_attention(queries, keys, values, heads,
                                    {position_queries, position_keys, buckets}, lengths);
}

Tensor Layer::finish(Ops& ops, const Tensor& x, const Tensor& attended) const {
  const Tensor h = attention_norm(ops, attention_output(ops, attended, {.residual = x}, precision));
  const Tensor wide = intermediate(ops, h, {.activation = Activation::gelu}, precision);
  return output_norm(ops, output(ops, wide, {.residual = h}, precision));
}

std::size_t Pack::add(std::span<const TokenId> text, std::span<const std::int32_t> wanted) {
  for (const std::int32_t row : wanted)
    rows.push_back(static_cast<std::int32_t>(tokens.size()) + row);
  tokens.insert(tokens.end(), text.begin(), text.end());
  lengths.push_back(static_cast<std::int32_t>(text.size()));
  return rows.size() - wanted.size();
}

Encoder::Encoder(Ops& ops, const Weights& w, const EncoderConfig& config)
    : ops_(ops), config_(config), embeddings_(w["embeddings"], config) {
  for (std::size_t i = 0; i < config.layers; ++i)
    layers_.emplace_back(w["encoder.layer"][i], config);
  if (config.span != 0) project_positions(w["encoder"]);
}

void Encoder::project_positions(const Weights& w) {
  const Tensor table = bind_table(w["rel_embeddings"], 2 * config_.span, config_.width);
  std::optional<nn::LayerNorm> norm;
  if (config_.norms_positions) norm.emplace(w["LayerNorm"], config_.width, config_.epsilon);
  std::vector<std::int32_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const std::vector<Tensor> projected =
      ops_.run({"text.positions", Workload::bulk, {ops_.upload_integers(rows)}},
               [&](std::span<const Tensor> in) {
                 Tensor x = ops_.gather(table, in[0]);
                 if (norm) x = (*norm)(ops_, x);
                 std::vector<Tensor> results;
                 for (const Layer& layer : layers_) {
                   results.insert(results.end(), {layer.query(ops_, x), layer.key(ops_, x)});
                 }
                 return results;
               });
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    layers_[i].position_queries = projected[2 * i];
    layers_[i].position_keys = projected[2 * i + 1];
  }
}

Tensor Encoder::operator()(std::span<const TokenId> tokens,
                           std::span<const std::int32_t> rows) const {
  Pack pack;
  pack.add(tokens, rows);
  return (*this)(pack);
}

Tensor Encoder::operator()(const Pack& pack) const {
  const auto& [tokens, lengths, rows] = pack;
  for (const TokenId token : tokens) {
    if (static_cast<std::size_t>(token) >= config_.vocabulary) {
      fail(ErrorCode::model, "the detector's tokenizer has more tokens than its embeddings");
    }
  }
  std::vector<std::int32_t> positions;
  for (const std::int32_t length : lengths) {
    positions.resize(positions.size() + length);
    std::iota(positions.end() - length, positions.end(), config_.first_position);
  }
  Pass pass{"text.encoder",
            Workload::bulk,
            {ops_.upload_integers(tokens), ops_.upload_integers(positions),
             ops_.upload_integers(std::vector<std::int32_t>(tokens.size())),
             ops_.upload_integers(rows), ops_.upload_integers(lengths)}};
  if (config_.span != 0) {
    pass.inputs.push_back(ops_.upload_integers(position_buckets(config_, tokens.size())));
  }
  return ops_.run(pass, [&](std::span<const Tensor> in) {
    Tensor x = embeddings_(ops_, in[0], in[1], in[2]);
    for (const Layer& layer : layers_) {
      Tensor attended = layer.attend(ops_, x, in[4], in.back());
      if (&layer == &layers_.back()) {  // Nothing attends to the other rows any more.
        x = ops_.gather(x, in[3]);
        attended = ops_.gather(attended, in[3]);
      }
      x = layer.finish(ops_, x, attended);
    }
    return std::vector{x};
  })[0];
}

}  // namespace hushpage::encoder
