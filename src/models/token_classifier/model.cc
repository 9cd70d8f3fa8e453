#include "models/token_classifier/model.h"

#include <numeric>
#include <utility>

#include "base/observe.h"

#include "models/encoder/probabilities.h"
#include "nn/lora.h"

namespace hushpage::token_classifier {
namespace {

namespace fs = std::filesystem;
using encoder::Family;

const char* scope_of(Family family) {
  return family == Family::bert ? "bert" : family == Family::roberta ? "roberta" : "deberta";
}

TextTokenizer load_tokenizer(const fs::path& folder, Family family) {
  if (family == Family::deberta) return load_deberta_tokenizer(folder);
  if (has_unigram(folder)) return load_xlm_roberta_tokenizer(folder);
  return family == Family::bert ? load_bert_tokenizer(folder) : load_roberta_tokenizer(folder);
}

// PEFT does not save an adapter's labels, so they need a config.json of their own.
Config labels_of(const Checkpoint& checkpoint) {
  const Config json = checkpoint.config(kConfigFile);
  if (checkpoint.adapter.empty()) {
    for (const Config& architecture : json["architectures"].items()) {
      if (!architecture.text().ends_with("ForTokenClassification"))
        architecture.reject("is " + architecture.text() + ", not a token classifier");
    }
  } else {
    checkpoint.config(kAdapterConfigFile)["task_type"].expect_text("TOKEN_CLS");
    if (!json["id2label"])
      fail(ErrorCode::model,
           "its labels are unknown. Put a config.json with id2label beside the adapter");
  }
  return json["id2label"];
}

}  // namespace

ModelConfig read_config(const Checkpoint& checkpoint) {
  const fs::path& folder = checkpoint.folder;
  const Config json = Config::of_file(folder / kConfigFile);
  ModelConfig config{encoder::read_config(json)};
  const Config tags = labels_of(checkpoint);
  do {
    config.tags.push_back(tags[std::to_string(config.tags.size())].text());
  } while (tags[std::to_string(config.tags.size())]);

  // A tokenizer without a limit says 1e30; the model was still trained on no more than this.
  const Config settings = Config::of_file(folder / "tokenizer_config.json");
  const Config limit = settings["model_max_length"].otherwise(settings["max_len"]);
  const Config positions = json["max_position_embeddings"];
  double length = positions.number() - static_cast<double>(config.encoder.first_position);
  if (limit) length = std::min(length, limit.number());
  if (length < 4) positions.reject("or the tokenizer's limit leaves no room for text");
  config.window_tokens = static_cast<std::size_t>(length) - 2;
  return config;
}

// In this order, the tokenizer's parser has freed its memory before an adapter takes any.
struct Model::Parts {
  explicit Parts(const Checkpoint& checkpoint)
      : config(read_config(checkpoint)),
        tokenizer(load_tokenizer(checkpoint.folder, config.encoder.family)),
        tensors(nn::merged_weights(checkpoint, scope_of(config.encoder.family))) {}

  ModelConfig config;
  TextTokenizer tokenizer;
  StoredTensors tensors;
};

Model::Model(const Checkpoint& checkpoint, std::unique_ptr<Ops> ops)
    : Model(Parts(checkpoint), std::move(ops)) {}

Model::Model(Parts parts, std::unique_ptr<Ops> ops)
    : config_(std::move(parts.config)),
      ops_(std::move(ops)),
      tokenizer_(std::move(parts.tokenizer)),
      encoder_(*ops_, Weights(*ops_, parts.tensors)[scope_of(config_.encoder.family)],
               config_.encoder),
      classifier_(Weights(*ops_, parts.tensors)["classifier"], config_.encoder.width,
                  config_.tags.size(), nn::Bias::present) {}

void Model::classify(const encoder::Pack& pack, std::span<Window* const> windows) const {
  const std::vector<float> logits = encoder::read_logits(
      *ops_,
      ops_->run({"text.tags", Workload::bulk, {encoder_(pack)}}, [&](std::span<const Tensor> in) {
        return std::vector{classifier_(*ops_, in[0])};
      })[0]);
  const float* next = logits.data();
  for (Window* window : windows) {
    for (std::size_t i = 0; i < window->tokens.size(); ++i, next += config_.tags.size())
      encoder::softmax(window->probabilities.emplace_back(next, next + config_.tags.size()));
  }
}

std::vector<Window> Model::windows_of(std::string_view text, std::size_t overlap) const {
  const std::vector<PlacedToken> tokens = tokenize(text);
  const std::size_t step = config_.window_tokens - std::min(overlap, config_.window_tokens / 2);
  std::vector<Window> windows;
  for (std::size_t first = 0, end = 0; end < tokens.size(); first += step) {
    end = std::min(first + config_.window_tokens, tokens.size());
    windows.push_back({first, {tokens.data() + first, tokens.data() + end}});
    if (tokenizer_.open_window) tokenizer_.open_window(text, windows.back().tokens.front());
  }
  return windows;
}

std::vector<std::vector<Window>> Model::classify_all(std::span<const std::string_view> texts,
                                                     std::size_t overlap,
                                                     const Observer& observer) const {
  std::vector<std::vector<Window>> all;
  all.reserve(texts.size());
  for (const std::string_view text : texts) all.push_back(windows_of(text, overlap));
  classify_windows(all, observer);
  return all;
}

void Model::classify_windows(std::span<std::vector<Window>> texts, const Observer& observer) const {
  encoder::Pack pack;
  std::vector<Window*> packed;
  for (std::vector<Window>& windows : texts) {
    for (Window& window : windows) {
      stop_if_cancelled(observer);
      std::vector<TokenId> ids = {tokenizer_.first};
      for (const PlacedToken& token : window.tokens) ids.push_back(token.id);
      ids.push_back(tokenizer_.last);
      std::vector<std::int32_t> rows(window.tokens.size());
      std::iota(rows.begin(), rows.end(), 1);
      if (!pack.has_room_for(ids.size()))
        classify(std::exchange(pack, {}), std::exchange(packed, {}));
      pack.add(ids, rows);
      packed.push_back(&window);
    }
  }
  if (!packed.empty()) classify(pack, packed);
}

std::vector<Window> Model::classify(std::string_view text, std::size_t overlap,
                                    const Observer& observer) const {
  return std::move(classify_all({&text, 1}, overlap, observer).front());
}

}  // namespace hushpage::token_classifier
