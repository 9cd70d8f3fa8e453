#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "checkpoint/checkpoint.h"
#include "hushpage/progress.h"
#include "models/encoder/encoder.h"
#include "models/gliner2/heads.h"
#include "models/gliner2/prompt.h"

namespace hushpage::gliner2 {

struct ModelConfig {
  encoder::EncoderConfig encoder;
  std::size_t span_widths = 0;
};

inline constexpr const char* kEncoderConfigFile = "encoder_config/config.json";
bool is_gliner2(const std::filesystem::path& folder);
ModelConfig read_config(const std::filesystem::path& folder);

struct GroupScores {
  /// The steps that the model asks for, and the logits that it chose from.
  std::size_t count = 0;
  std::vector<float> count_logits;
  /// Field f at step s is query first_query + s * fields + f. Entities always have just step 0.
  std::size_t first_query = 0;
  std::vector<float> class_logits;
};

/// What the network says of one window of a text.
struct Window {
  /// The words' places. The last may be a period that was added, one byte past the window's text.
  std::vector<Range> words;
  bool has_added_period = false;
  std::vector<TokenId> tokens;
  std::vector<GroupScores> groups;

  std::size_t choice_words = 0, widths = 0, queries = 0;
  std::vector<float> span_logits;

  /// Of the span of `extra` more words that starts at `word`.
  float span_score(std::size_t query, std::size_t word, std::size_t extra) const;
  float choice_score(std::size_t query, std::size_t choice_word) const;
};

/// Immutable: threads may share one.
class Model {
 public:
  Model(const Checkpoint& checkpoint, std::unique_ptr<Ops> ops);

  Prompt prompt_for(const Schema& schema) const { return {schema, tokenizer_}; }

  /// A text of up to 384 words is one window, as in the package's `extract`. A longer one is cut as
  /// by `extract_long`.
  void score(std::string_view text, const Schema& schema, const Prompt& prompt,
             const Observer& observer, const std::function<void(const Window&)>& on_window) const;
  /// The same for each text, with short ones packed together. `on_window` gets its text's index.
  void score_all(std::span<const std::string_view> texts, const Schema& schema,
                 const Prompt& prompt, const Observer& observer,
                 const std::function<void(std::size_t, const Window&)>& on_window) const;

 private:
  Model(const std::filesystem::path& folder, const ModelConfig& config, std::unique_ptr<Ops> ops,
        const StoredTensors& tensors);
  /// `use` also gets the positions of the tokens whose states the heads read.
  void for_each_window(std::string_view text, const Prompt& prompt, const Observer& observer,
                       const std::function<void(Window, std::vector<std::int32_t>)>& use) const;
  void score_window(Window& window, const Schema& schema, const Prompt& prompt,
                    const Tensor& states, Range rows) const;
  std::vector<float> apply(const Mlp& mlp, std::string_view pass, const Tensor& states,
                           std::span<const std::int32_t> rows) const;

  std::unique_ptr<Ops> ops_;
  Unigram tokenizer_;
  encoder::Encoder encoder_;
  Mlp classifier_, count_predictor_;
  CountEmbedding count_embedding_;
  SpanHead span_head_;
};

}  // namespace hushpage::gliner2
