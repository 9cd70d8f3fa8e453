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

  /// Reads a prompt into an empty sequence, and returns the token after it. The rows of `tiles`
  /// take the places of its `image_token`s, in order.
  TokenId prefill(std::size_t sequence, std::span<const TokenId> prompt, TokenId image_token,
                  std::span<const Tensor> tiles);

  std::vector<TokenId> step(std::span<const StepRow> rows) override;
  void roll_back(std::size_t sequence, std::size_t length) override;

 private:
  Ops& ops_;
  const Llama& llama_;
  std::unique_ptr<KvCache> cache_;
};

}  // namespace hushpage::granite_docling
