#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "generate/greedy.h"
#include "image/image.h"
#include "models/granite_docling/llama.h"
#include "models/granite_docling/tiling.h"
#include "models/granite_docling/vision.h"
#include "tokenizer/byte_level_bpe.h"

namespace hushpage::granite_docling {

/// granite-docling, from RGB pixels to DocTags. Immutable once loaded: threads may share one.
class Model {
 public:
  /// Maps a checkpoint's folder and checks every tensor against its configuration.
  Model(const std::filesystem::path& folder, std::unique_ptr<Ops> ops);

  /// Writes at most `max_tokens`; with 0, as many as the model has positions for.
  Generation read(const Image& page, std::string_view instruction, std::size_t max_tokens,
                  const Observer& observer) const;

  const ByteLevelBpe& tokenizer() const { return tokenizer_; }

 private:
  Model(const std::filesystem::path& folder, const ModelConfig& config,
        const StoredTensors& tensors, std::unique_ptr<Ops>& ops);
  std::vector<Tensor> encode_tiles(const TiledPage& page, const Observer& observer) const;

  std::unique_ptr<Ops> ops_;
  ModelConfig config_;
  ByteLevelBpe tokenizer_;
  TokenId image_token_;
  VisionTower vision_;
  Llama llama_;
};

}  // namespace hushpage::granite_docling
