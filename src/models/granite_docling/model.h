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

struct Request {
  const Image* page = nullptr;
  std::string instruction;
  std::size_t max_tokens = 0;  ///< 0 for as many as the model has positions for.
  Drafter drafter;             ///< Optional.
  Watcher watcher;             ///< Optional.
  std::size_t long_edge = 0;   ///< To which the page is resized; 0 for the checkpoint's.
  /// The least that the vision tower may have. Formulas and code get Precision::fine in any case.
  Precision precision = Precision::coarse;
  /// One blank tile stands for all, though their grain differs.
  bool shares_blank_tiles = false;
};

/// granite-docling, from RGB pixels to DocTags. Immutable once loaded: threads may share one.
class Model {
 public:
  /// Maps a checkpoint's folder and checks every tensor against its configuration.
  Model(const std::filesystem::path& folder, std::unique_ptr<Ops> ops);

  /// Each page gets what it would get alone. Equal tiles are encoded once.
  std::vector<Generation> read(std::span<const Request> requests, const Observer& observer) const;
  Generation read(const Image& page, std::string_view instruction, std::size_t max_tokens,
                  const Observer& observer) const;
  /// What the model would write in the place of each token, had it written those before.
  std::vector<TokenId> predict(const Request& request, std::span<const TokenId> tokens) const;

  /// From the DocTags that a page is expected to give, if there are any.
  Drafter drafter(std::string_view expected) const;
  std::size_t cache_bytes(std::size_t positions) const {
    return llama_.cache_shape(1).bytes(positions);
  }
  const ByteLevelBpe& tokenizer() const { return tokenizer_; }

 private:
  Model(const std::filesystem::path& folder, const ModelConfig& config,
        const StoredTensors& tensors, std::unique_ptr<Ops>& ops);
  class Prompts;

  std::unique_ptr<Ops> ops_;
  ModelConfig config_;
  ByteLevelBpe tokenizer_;
  TokenId image_token_;
  VisionTower vision_;
  Llama llama_;
};

}  // namespace hushpage::granite_docling
