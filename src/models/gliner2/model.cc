#include "models/gliner2/model.h"

#include <numeric>
#include <utility>

#include "base/limits.h"
#include "base/observe.h"
#include "checkpoint/checkpoint.h"
#include "models/encoder/probabilities.h"
#include "models/gliner2/words.h"
#include "text/unicode.h"
#include "tokenizer/text_tokenizer.h"

namespace hushpage::gliner2 {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kWindowWords = 384;
constexpr std::size_t kSharedPart = 6;  // Of a window, with the next: 64 words of 384.

std::vector<std::int32_t> rows_from(std::size_t first, std::size_t count) {
  std::vector<std::int32_t> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

std::string_view start_of(std::string_view word) {
  std::size_t size = std::min(word.size(), limits::kDetectorWordBytes);
  while (size < word.size() && is_continuation_byte(word[size])) --size;
  return word.substr(0, size);
}

}  // namespace

bool is_gliner2(const fs::path& folder) {
  const Config type = Config::of_file(folder / "config.json")["model_type"];
  return type && type.text() == "extractor";
}

ModelConfig read_config(const fs::path& folder) {
  const Config json = Config::of_file(folder / "config.json");
  json["architecture"].expect_text("span");
  json["counting_layer"].expect_text("count_lstm");
  json["token_pooling"].expect_text("first");
  constexpr std::size_t kUsualWidths = 8;
  constexpr std::size_t kMostWidths = 64;
  const std::size_t widths = json["max_width"] ? json["max_width"].size() : kUsualWidths;
  if (widths > kMostWidths) json["max_width"].reject("is too large");
  return with_context("encoder_config", [&] {
    const Config encoder = Config::of_file(folder / kEncoderConfigFile);
    encoder["model_type"].expect_text("deberta-v2");
    ModelConfig config{encoder::read_config(encoder), widths};
    if (config.encoder.positions != 0)
      fail(ErrorCode::model, "position_biased_input must be false");
    return config;
  });
}

float Window::span_score(std::size_t query, std::size_t word, std::size_t extra) const {
  return encoder::sigmoid(span_logits[((choice_words + word) * widths + extra) * queries + query]);
}

float Window::choice_score(std::size_t query, std::size_t choice_word) const {
  return encoder::sigmoid(span_logits[choice_word * widths * queries + query]);
}

Model::Model(const Checkpoint& checkpoint, std::unique_ptr<Ops> ops)
    : Model(checkpoint.folder, read_config(checkpoint.folder), std::move(ops),
            map_weights(checkpoint.folder)) {
  if (!checkpoint.adapter.empty())
    fail(ErrorCode::model, "an adapter on GLiNER2 is not supported. Save the merged model instead");
}

Model::Model(const fs::path& folder, const ModelConfig& config, std::unique_ptr<Ops> ops,
             const StoredTensors& tensors)
    : ops_(std::move(ops)),
      tokenizer_(load_unigram(folder)),
      encoder_(*ops_, Weights(*ops_, tensors)["encoder"], config.encoder),
      classifier_(Weights(*ops_, tensors)["classifier"], config.encoder.width,
                  2 * config.encoder.width, 1, 2),
      count_predictor_(Weights(*ops_, tensors)["count_pred"], config.encoder.width,
                       2 * config.encoder.width, CountEmbedding::kSteps, 2),
      count_embedding_(*ops_, Weights(*ops_, tensors)["count_embed"], config.encoder.width),
      span_head_(*ops_, Weights(*ops_, tensors)["span_rep.span_rep_layer"], config.encoder.width,
                 config.span_widths) {}

std::vector<float> Model::apply(const Mlp& mlp, std::string_view pass, const Tensor& states,
                                std::span<const std::int32_t> rows) const {
  return encoder::read_logits(
      *ops_, ops_->run({pass, Workload::step, {states, ops_->upload_integers(rows)}},
                       [&](std::span<const Tensor> in) {
                         return std::vector{mlp(*ops_, ops_->gather(in[0], in[1]))};
                       })[0]);
}

void Model::score_window(Window& window, const Schema& schema, const Prompt& prompt,
                         const Tensor& states, Range rows) const {
  std::vector<Tensor> queries;
  std::size_t row = rows.begin;
  for (const Group& group : schema) {
    GroupScores& scores = window.groups.emplace_back();
    const std::vector<std::int32_t> fields = rows_from(row + 1, group.fields.size());
    if (group.task == Task::classification) {
      scores.class_logits = apply(classifier_, "text.classes", states, fields);
    } else {
      scores.count_logits = apply(count_predictor_, "text.count", states, rows_from(row, 1));
      scores.count = encoder::index_of_best(scores.count_logits);
      scores.first_query = window.queries;
      const std::size_t steps = group.task == Task::entities ? 1 : scores.count;
      for (Tensor& step : count_embedding_.queries(*ops_, states, fields, steps)) {
        queries.push_back(std::move(step));
      }
      window.queries += steps * fields.size();
    }
    row += 1 + fields.size();
  }
  window.choice_words = prompt.choice_words.size();
  window.widths = span_head_.widths;
  if (queries.empty()) return;
  window.span_logits = encoder::read_logits(
      *ops_, span_head_.logits(*ops_, states, rows_from(row, rows.end - row), queries));
}

void Model::for_each_window(
    std::string_view text, const Prompt& prompt, const Observer& observer,
    const std::function<void(Window, std::vector<std::int32_t>)>& use) const {
  const std::vector<Range> words = split_words(text);
  const auto tokens_of = [&](std::string_view word) {
    return ids_of(tokenizer_.tokenize(lower_case(start_of(word))));
  };
  for (std::size_t first = 0, end = 0; first == 0 || end < words.size();
       first = end - (end - first) / kSharedPart) {
    announce(observer, {Stage::detect, first, words.size()});
    std::size_t token_count = 0;
    for (end = first; end < std::min(first + kWindowWords, words.size()) &&
                      token_count < limits::kDetectorWindowTokens;
         ++end) {
      token_count += tokens_of(words[end].in(text)).size();
    }
    const bool is_whole = first == 0 && end == words.size();
    const Range place =
        is_whole ? Range{0, text.size()} : Range{words[first].begin, words[end - 1].end};

    // The package ends each text with a period, which can join a URL; a full window then loses it.
    std::string own(place.in(text));
    if (!own.ends_with('.') && !own.ends_with('!') && !own.ends_with('?')) own += '.';
    Window window{split_words(own)};
    if (!is_whole) window.words.resize(std::min(window.words.size(), kWindowWords));
    window.has_added_period = window.words.back().end > place.size();
    window.tokens = prompt.tokens;
    std::vector<std::int32_t> positions = prompt.markers;
    positions.insert(positions.end(), prompt.choice_positions.begin(),
                     prompt.choice_positions.end());
    for (Range& word : window.words) {
      positions.push_back(static_cast<std::int32_t>(window.tokens.size()));
      for (const TokenId token : tokens_of(word.in(own))) window.tokens.push_back(token);
      word = {place.begin + word.begin, place.begin + word.end};
    }
    // A last word without tokens has nothing to stand for it.
    for (std::int32_t& position : positions)
      position = std::min(position, static_cast<std::int32_t>(window.tokens.size()) - 1);
    use(std::move(window), std::move(positions));
    if (is_whole) return;
  }
}

void Model::score_all(std::span<const std::string_view> texts, const Schema& schema,
                      const Prompt& prompt, const Observer& observer,
                      const std::function<void(std::size_t, const Window&)>& on_window) const {
  struct Packed {
    std::size_t text;
    Window window;
    Range rows;
  };
  encoder::Pack pack;
  std::vector<Packed> packed;
  const auto flush = [&] {
    const Tensor states = encoder_(std::exchange(pack, {}));
    for (auto& [text, window, rows] : std::exchange(packed, {})) {
      score_window(window, schema, prompt, states, rows);
      on_window(text, window);
    }
  };
  for (std::size_t i = 0; i < texts.size(); ++i) {
    for_each_window(texts[i], prompt, observer,
                    [&](Window window, const std::vector<std::int32_t>& positions) {
                      if (!pack.has_room_for(window.tokens.size())) flush();
                      const std::size_t first = pack.add(window.tokens, positions);
                      packed.push_back({i, std::move(window), {first, first + positions.size()}});
                    });
  }
  if (!packed.empty()) flush();
}

void Model::score(std::string_view text, const Schema& schema, const Prompt& prompt,
                  const Observer& observer,
                  const std::function<void(const Window&)>& on_window) const {
  score_all({&text, 1}, schema, prompt, observer,
            [&](std::size_t, const Window& window) { on_window(window); });
}

}  // namespace hushpage::gliner2
