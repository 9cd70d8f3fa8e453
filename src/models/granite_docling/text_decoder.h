#pragma once

#include <memory>
#include <span>

#include "generate/greedy.h"
#include "models/granite_docling/llama.h"

namespace hushpage::granite_docling {

/// The state of one request: a cache, and the two passes that extend it.
class TextDecoder final : public Decoder {
 public:
  TextDecoder(Ops& ops, const Llama& llama, std::size_t sequences);

  /// Reads a prompt into a new sequence, and returns the token after it. The rows of `tiles`
  /// take the places of its `image_token`s, in order. It may already hold the first `shared`
  /// positions.
  TokenId prefill(std::size_t sequence, std::span<const TokenId> prompt, TokenId image_token,
                  std::span<const Tensor> tiles, std::size_t shared = 0);
  void share(std::size_t from, std::size_t to, std::size_t length) {
    cache_->share(from, to, length);
  }

  std::vector<TokenId> step(std::span<const StepRow> rows) override;
  void roll_back(std::size_t sequence, std::size_t length) override;

 private:
  Ops& ops_;
  const Llama& llama_;
  std::unique_ptr<KvCache> cache_;
};

}  // namespace hushpage::granite_docling
