#pragma once

// A Hugging Face token-classification checkpoint, whole or as a LoRA adapter on an encoder.

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "checkpoint/checkpoint.h"
#include "hushpage/progress.h"
#include "models/encoder/encoder.h"
#include "tokenizer/text_tokenizer.h"

namespace hushpage::token_classifier {

/// Consecutive tokens that the model saw together.
struct Window {
  std::size_t first_token = 0;
  std::vector<PlacedToken> tokens;
  std::vector<std::vector<float>> probabilities;  ///< Per token, per tag.
};

struct ModelConfig {
  encoder::EncoderConfig encoder;
  std::vector<std::string> tags;  ///< Such as "O" and "B-PER".
  std::size_t window_tokens = 0;  ///< Without the two that frame them.
};

ModelConfig read_config(const Checkpoint& checkpoint);

/// Immutable: threads may share one.
class Model {
 public:
  Model(const Checkpoint& checkpoint, std::unique_ptr<Ops> ops);

  const std::vector<std::string>& tags() const { return config_.tags; }
  std::size_t window_tokens() const { return config_.window_tokens; }
  std::vector<PlacedToken> tokenize(std::string_view text) const {
    return tokenizer_.tokenize(text);
  }
  /// Neighbouring windows share `overlap` tokens, or half a window if that is less.
  std::vector<Window> classify(std::string_view text, std::size_t overlap,
                               const Observer& observer) const;
  /// The same for each text, with short ones packed together.
  std::vector<std::vector<Window>> classify_all(std::span<const std::string_view> texts,
                                                std::size_t overlap,
                                                const Observer& observer) const;
  /// Gives probabilities to windows that the caller has cut.
  void classify_windows(std::span<std::vector<Window>> texts, const Observer& observer) const;

 private:
  struct Parts;
  Model(Parts parts, std::unique_ptr<Ops> ops);
  std::vector<Window> windows_of(std::string_view text, std::size_t overlap) const;
  void classify(const encoder::Pack& pack, std::span<Window* const> windows) const;

  ModelConfig config_;
  std::unique_ptr<Ops> ops_;
  TextTokenizer tokenizer_;
  encoder::Encoder encoder_;
  nn::Linear classifier_;
};

}  // namespace hushpage::token_classifier
