#pragma once

// Surya 2 and its Persian fine-tune Bina.

#include <filesystem>
#include <memory>

#include "checkpoint/safetensors.h"
#include "models/qwen3_5/text_decoder.h"
#include "models/qwen3_5/vision.h"
#include "tokenizer/word_level.h"

namespace hushpage::qwen3_5 {

inline constexpr const char* kTranscriptPrompt =
    "OCR this image. Return only the exact text visible in the image, preserving Persian, numbers, "
    "line breaks, and punctuation. Do not explain.";
inline constexpr const char* kPagePrompt =
    "OCR this image to HTML. Each block is a div with data-label and data-bbox (x0 y0 x1 y1, "
    "normalized 0-1000).";
inline constexpr const char* kBlockPrompt = "OCR this block image to HTML.";

/// For a user's prompt, as granite-docling takes it.
std::string instruction_for(const std::string& prompt);

/// Surya 2 itself was not trained on kTranscriptPrompt, and answers it with layout or a loop. Its
/// files do not tell it from a fine-tune, so it is known by the name of its folder or repository.
bool knows_transcript_prompt(const std::filesystem::path& folder);

struct Request {
  std::string instruction = kTranscriptPrompt;
  bool is_bucket = false;      ///< Then the prompt and the answer must fit kBucketPositions.
  std::size_t max_tokens = 0;  ///< 0 for as many as fit.
  OnLogits on_logits;
  Drafter drafter;  ///< Optional.
  Watcher watcher;  ///< Optional.
};

/// Immutable: threads may share one.
class Model {
 public:
  Model(const std::filesystem::path& folder, std::unique_ptr<Ops> ops);

  const WordLevel& tokenizer() const { return tokenizer_; }
  PixelLimits pixel_limits() const { return config_.pixels; }
  std::vector<TokenId> prompt_for(Canvas canvas, const std::string& instruction) const;
  Generation read(Patches patches, const Request& request, const Observer& observer) const;
  /// Each gets what it would get alone. `patches` gives those of a request, when it is their turn.
  std::vector<Generation> read(std::span<const Request> requests,
                               const std::function<Patches(std::size_t)>& patches,
                               const Observer& observer) const;

  /// From the text that an image is expected to give, if there is any.
  Drafter drafter(std::string_view expected) const;
  std::size_t cache_bytes(std::size_t positions) const {
    return language_model_.cache_shape(1).bytes(positions);
  }

 private:
  Model(const std::filesystem::path& folder, ModelConfig config, const StoredTensors& tensors,
        std::unique_ptr<Ops>& ops);

  Continuation start(TextDecoder& decoder, std::size_t sequence, Patches patches,
                     const Request& request, const Observer& observer) const;

  std::unique_ptr<Ops> ops_;
  ModelConfig config_;
  WordLevel tokenizer_;
  VisionTower vision_;
  LanguageModel language_model_;
};

}  // namespace hushpage::qwen3_5
