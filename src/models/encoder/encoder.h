#pragma once

// BERT, RoBERTa and DeBERTa-v2: post-norm encoders that differ in how they know positions.

#include <optional>
#include <span>
#include <vector>

#include "models/encoder/config.h"
#include "nn/layers.h"
#include "tokenizer/token.h"

namespace hushpage::encoder {

struct Embeddings {
  Embeddings(const Weights& w, const EncoderConfig& config);
  Tensor operator()(Ops& ops, const Tensor& tokens, const Tensor& token_positions,
                    const Tensor& token_types) const;

  Tensor words, positions, types;
  nn::LayerNorm norm;
};

struct Layer {
  Layer(const Weights& w, const EncoderConfig& config);
  Tensor attend(Ops& ops, const Tensor& x, const Tensor& lengths, const Tensor& buckets) const;
  Tensor finish(Ops& ops, const Tensor& x, const Tensor& attended) const;

  Heads heads;
  Precision precision;
  nn::Linear query, key, value, attention_output, intermediate, output;
  nn::LayerNorm attention_norm, output_norm;
  /// DeBERTa's table through `query` and `key`, which no input changes.
  Tensor position_queries, position_keys;
};

/// Texts that go through the encoder in one pass, which reads the weights once for them all. No
/// text's states depend on the others.
struct Pack {
  /// The states at `wanted` will be in the result, from the row that this gives.
  std::size_t add(std::span<const TokenId> text, std::span<const std::int32_t> wanted);
  bool has_room_for(std::size_t count) const {
    constexpr std::size_t kMostTokens = 512;
    return tokens.empty() || tokens.size() + count <= kMostTokens;
  }

  std::vector<TokenId> tokens;
  std::vector<std::int32_t> lengths, rows;
};

class Encoder {
 public:
  Encoder(Ops& ops, const Weights& w, const EncoderConfig& config);

  /// The final states of the tokens at `rows`.
  Tensor operator()(std::span<const TokenId> tokens, std::span<const std::int32_t> rows) const;
  Tensor operator()(const Pack& pack) const;

 private:
  void project_positions(const Weights& w);

  Ops& ops_;
  EncoderConfig config_;
  Embeddings embeddings_;
  std::vector<Layer> layers_;
};

/// See RelativePositions::buckets.
std::vector<std::int32_t> position_buckets(const EncoderConfig& config, std::size_t length);

}  // namespace hushpage::encoder
