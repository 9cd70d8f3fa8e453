#include "models/qwen3_5/text_decoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/arithmetic.h"
#include "base/observe.h"

namespace hushpage::qwen3_5 {

using Integers = std::vector<std::int32_t>;

TextDecoder::TextDecoder(Ops& ops, const LanguageModel& model, std::size_t sequences,
                         OnLogits on_logits)
    : ops_(ops),
      model_(model),
      cache_(ops.make_cache(model.cache_shape(sequences))),
      on_logits_(std::move(on_logits)),
      lags_(sequences) {}

// As RowPlaces. M-RoPE's frequencies take time, row and column in turn, while their sections last.
std::vector<Tensor> TextDecoder::upload_places(std::span<const StepRow> rows,
                                               std::span<const Place> places) const {
  const TextConfig& config = model_.config;
  const std::size_t angles = config.turned / 2;
  std::vector<float> table(rows.size() * config.turned);
  for (std::size_t i = 0; i < angles; ++i) {
    const float frequency =
        1 / std::pow(config.rope_theta, static_cast<float>(i) / static_cast<float>(angles));
    const std::size_t axis = i / 3 < config.sections[i % 3] ? i % 3 : 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const float angle = static_cast<float>(places[row][axis]) * frequency;
      table[row * config.turned + i] = std::cos(angle);
      table[row * config.turned + angles + i] = std::sin(angle);
    }
  }
  Integers sequences;
  Integers positions;
  for (const StepRow& row : rows) {
    sequences.push_back(static_cast<std::int32_t>(row.sequence));
    positions.push_back(static_cast<std::int32_t>(row.position));
  }
  return {ops_.upload_integers(sequences), ops_.upload_integers(positions),
          ops_.upload_floats(table, config.turned)};
}

std::vector<TokenId> TextDecoder::next_tokens(const Tensor& hidden, const Integers& rows) const {
  const std::vector<Tensor> out =
      ops_.run({on_logits_ ? "qwen text.logits" : "qwen text.head",
                Workload::step,
                {hidden, ops_.upload_integers(rows)}},
               [&](std::span<const Tensor> in) {
                 const Tensor normed = model_.final_norm(ops_, ops_.gather(in[0], in[1]));
                 std::vector results{ops_.greedy_token(normed, model_.head)};
                 if (on_logits_) results.push_back(ops_.linear(normed, model_.head));
                 return results;
               });
  if (on_logits_) on_logits_(ops_.read_floats(out[1]));
  return ops_.read_integers(out[0]);
}

TokenId TextDecoder::prefill(std::size_t sequence, std::span<const TokenId> prompt,
                             TokenId image_token, const Tensor& image, Canvas canvas,
                             const Observer& observer) {
  // The image's rows are laid before the embedded text, and `order` interleaves the two.
  const auto start =
      static_cast<std::size_t>(std::ranges::find(prompt, image_token) - prompt.begin());
  const std::size_t columns = canvas.columns() / kMergeSide;
  lags_[sequence] = image.rows() - std::max(columns, canvas.rows() / kMergeSide);
  std::vector<StepRow> rows;
  std::vector<Place> places;
  Integers text;
  Integers order;
  for (std::size_t i = 0; i < prompt.size(); ++i) {
    const bool is_image = i >= start && i < start + image.rows();
    const std::size_t time = i < start ? i : i - lags_[sequence];
    rows.push_back({sequence, i});
    places.push_back(
        is_image ? Place{start, start + (i - start) / columns, start + (i - start) % columns}
                 : Place{time, time, time});
    order.push_back(static_cast<std::int32_t>(is_image ? i - start : image.rows() + text.size()));
    if (!is_image) text.push_back(prompt[i]);
  }
  const Tensor embedded =
      ops_.run({"qwen text.embed", Workload::bulk, {image, ops_.upload_integers(text)}},
               [&](std::span<const Tensor> in) {
                 return std::vector{
                     ops_.concatenate(std::vector{in[0], ops_.gather(model_.embeddings, in[1])})};
               })[0];

  // Chunks bound the memory. Each packs the weights again, which costs 3% at this size.
  constexpr std::size_t kMostRows = 512;
  const std::size_t chunk = divide_up(prompt.size(), divide_up(prompt.size(), kMostRows));
  Tensor hidden;
  for (std::size_t first = 0; first < prompt.size(); first += chunk) {
    announce(observer, {Stage::prefill, first, prompt.size()});
    const std::size_t count = std::min(chunk, prompt.size() - first);
    Pass pass{"qwen text.prefill", Workload::bulk,
              upload_places({&rows[first], count}, {&places[first], count}), cache_.get()};
    pass.inputs.insert(pass.inputs.end(), {embedded, ops_.upload_integers({&order[first], count})});
    hidden = ops_.run(pass, [&](std::span<const Tensor> in) {
      return std::vector{model_(ops_, ops_.gather(in[3], in[4]), {in[0], in[1], in[2]})};
    })[0];
  }
  return next_tokens(hidden, {static_cast<std::int32_t>(hidden.rows()) - 1}).front();
}

std::vector<TokenId> TextDecoder::step(std::span<const StepRow> rows) {
  Integers tokens;
  std::vector<Place> places;
  for (const StepRow& row : rows) {
    const std::size_t time = row.position - lags_[row.sequence];
    tokens.push_back(row.token);
    places.push_back({time, time, time});
  }
  Pass pass{"qwen text.step", Workload::step, upload_places(rows, places), cache_.get()};
  pass.inputs.push_back(ops_.upload_integers(tokens));
  const Tensor hidden = ops_.run(pass, [&](std::span<const Tensor> in) {
    return std::vector{model_(ops_, ops_.gather(model_.embeddings, in[3]), {in[0], in[1], in[2]})};
  })[0];
  Integers all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  return next_tokens(hidden, all);
}

}  // namespace hushpage::qwen3_5
