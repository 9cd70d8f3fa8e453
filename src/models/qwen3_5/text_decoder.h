#pragma once

#include <array>
#include <functional>

#include "generate/greedy.h"
#include "models/qwen3_5/language_model.h"

namespace hushpage::qwen3_5 {

/// Sees the logits behind each token. Only checks of parity need them.
using OnLogits = std::function<void(const std::vector<float>&)>;

/// The state of the sequences that are being written.
class TextDecoder final : public Decoder {
 public:
  TextDecoder(Ops& ops, const LanguageModel& model, std::size_t sequences, OnLogits on_logits);

  /// Reads a prompt, whose run of `image_token` takes the rows of `image`. Gives the next token.
  TokenId prefill(std::size_t sequence, std::span<const TokenId> prompt, TokenId image_token,
                  const Tensor& image, Canvas canvas, const Observer& observer);

  std::vector<TokenId> step(std::span<const StepRow> rows) override;
  void roll_back(std::size_t sequence, std::size_t length) override {
    cache_->roll_back(sequence, length);
  }

 private:
  using Place = std::array<std::size_t, 3>;  // Time, row and column.
  std::vector<Tensor> upload_places(std::span<const StepRow> rows,
                                    std::span<const Place> places) const;
  std::vector<TokenId> next_tokens(const Tensor& hidden,
                                   const std::vector<std::int32_t>& rows) const;

  Ops& ops_;
  const LanguageModel& model_;
  std::unique_ptr<KvCache> cache_;
  OnLogits on_logits_;
  std::vector<std::size_t> lags_;  // An image takes fewer places than tokens.
};

}  // namespace hushpage::qwen3_5
