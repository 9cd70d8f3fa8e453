#include "models/granite_docling/model.h"

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/observe.h"
#include "checkpoint/checkpoint.h"
#include "models/granite_docling/loop_guard.h"
#include "models/granite_docling/page_drafter.h"
#include "models/granite_docling/prompt.h"
#include "models/granite_docling/text_decoder.h"

namespace hushpage::granite_docling {
namespace {

ByteLevelBpe read_tokenizer(const std::filesystem::path& folder) {
  return with_context("tokenizer.json", [&] {
    return ByteLevelBpe(Bytes::of_file(folder / "tokenizer.json", ErrorCode::model).view());
  });
}

// Nothing on the page can confirm the model's LaTeX or the spaces of its code.
Precision precision_of(const Request& request) {
  const bool is_unchecked = request.instruction == instruction_for("formula") ||
                            request.instruction == instruction_for("code");
  return is_unchecked ? Precision::fine : request.precision;
}

}  // namespace

// Braces, so that a checkpoint of another kind is refused by its configuration first.
Model::Model(const std::filesystem::path& folder, std::unique_ptr<Ops> ops)
    : Model{folder, read_config(folder), map_weights(folder), ops} {}

Model::Model(const std::filesystem::path& folder, const ModelConfig& config,
             const StoredTensors& tensors, std::unique_ptr<Ops>& ops)
    : ops_(std::move(ops)),
      config_(config),
      tokenizer_(read_tokenizer(folder)),
      image_token_(tokenizer_.control_token(kImageToken)),
      vision_(*ops_, Weights(*ops_, tensors)["model"], config.vision, config.text.width),
      llama_(Weights(*ops_, tensors), config.text) {
  chat_template_of(tokenizer_);  // An unknown one is refused now, not at the first page.
  config_.end_tokens.push_back(tokenizer_.control_token("</doctag>"));
}

// Reads the prompts of one batch into its decoder, and does nothing twice.
class Model::Prompts {
 public:
  Prompts(const Model& model, TextDecoder& decoder, const Observer& observer)
      : model_(model), decoder_(decoder), observer_(observer) {}

  Continuation add(const Request& request) {
    announce(observer_, {Stage::resize});
    const ModelConfig& config = model_.config_;
    TilingConfig tiling = config.tiling;
    if (request.long_edge != 0) tiling.long_edge = std::min(request.long_edge, tiling.long_edge);
    const TiledPage tiled(*request.page, tiling);
    const std::vector<TokenId> prompt = build_prompt(
        model_.tokenizer_, tiled.grid(), config.vision.tokens_per_tile(), request.instruction);
    if (prompt.size() >= config.text.positions) {
      fail(ErrorCode::usage, "the prompt takes ", prompt.size(), " of the model's ",
           config.text.positions, " positions");
    }
    std::vector<Tensor> tiles;
    Tensor blank;
    for (std::size_t i = 0; i < tiled.grid().tiles(); ++i) {
      announce(observer_, {Stage::vision, i, tiled.grid().tiles()});
      const bool is_blank = request.shares_blank_tiles && tiled.is_blank(i);
      tiles.push_back(is_blank && blank ? blank : encode(tiled.patches(i), precision_of(request)));
      if (is_blank) blank = tiles.back();
    }
    announce(observer_, {Stage::prefill, 0, prompt.size()});
    const std::size_t sequence = contents_.size();
    const std::size_t shared = share_opening(prompt, tiles);
    return {sequence, prompt.size(),
            decoder_.prefill(sequence, prompt, model_.image_token_, tiles, shared)};
  }

 private:
  // What each position holds: a token, and for an image token its tile.
  using Content = std::vector<std::pair<TokenId, const void*>>;

  Tensor encode(const std::vector<float>& patches, Precision precision) {
    const std::string hash =
        sha256({reinterpret_cast<const char*>(patches.data()), patches.size() * sizeof(float)});
    Tensor& tile = tiles_[{hash, precision}];
    if (tile) return tile;
    Ops& ops = *model_.ops_;
    const Pass pass{"granite-docling tile",
                    Workload::bulk,
                    {ops.upload_floats(patches, model_.vision_.embeddings.weight.columns())}};
    return tile = ops.run(pass, [&](std::span<const Tensor> in) {
      return std::vector{model_.vision_(ops, in[0], precision)};
    })[0];
  }

  // The template's first tokens are always the same, and so are the first tiles of blank margins.
  std::size_t share_opening(const std::vector<TokenId>& prompt, const std::vector<Tensor>& tiles) {
    Content content;
    std::size_t image_rows = 0;
    for (const TokenId token : prompt) {
      const bool is_image = token == model_.image_token_;
      content.emplace_back(
          token, is_image ? tiles[image_rows++ / tiles[0].rows()].storage().get() : nullptr);
    }
    std::size_t longest = 0;
    std::size_t source = 0;
    for (std::size_t i = 0; i < contents_.size(); ++i) {
      const auto same = static_cast<std::size_t>(std::ranges::mismatch(content, contents_[i]).in1 -
                                                 content.begin());
      if (same > longest) source = i;
      longest = std::max(longest, same);
    }
    longest = std::min(longest, prompt.size() - 1);  // The last row gives the first token.
    if (longest > 0) decoder_.share(source, contents_.size(), longest);
    contents_.push_back(std::move(content));
    return longest;
  }

  const Model& model_;
  TextDecoder& decoder_;
  const Observer& observer_;
  std::map<std::pair<std::string, Precision>, Tensor> tiles_;  // By the hash of their patches.
  std::vector<Content> contents_;
};

Drafter Model::drafter(std::string_view expected) const {
  return page_drafter(tokenizer_, expected, config_.text.vocabulary);
}

std::vector<Generation> Model::read(std::span<const Request> requests,
                                    const Observer& observer) const {
  TextDecoder decoder(*ops_, llama_, requests.size());
  std::vector<Continuation> continuations;
  std::vector<DocTagsLoopGuard> guards(requests.size());
  // The tiles are dropped before the cache grows.
  for (Prompts prompts(*this, decoder, observer); const Request& request : requests) {
    Continuation& next = continuations.emplace_back(prompts.add(request));
    const std::size_t room = config_.text.positions - next.prompt_length;
    next.max_tokens = request.max_tokens == 0 ? room : std::min(request.max_tokens, room);
    next.end_tokens = config_.end_tokens;
    next.loop_guard = [this, &guard = guards[next.sequence]](TokenId token) {
      return guard.push(tokenizer_.piece(token));
    };
    next.drafter = request.drafter;
    next.watcher = request.watcher;
  }
  return generate(decoder, continuations, observer);
}

Generation Model::read(const Image& page, std::string_view instruction, std::size_t max_tokens,
                       const Observer& observer) const {
  const Request request{&page, std::string(instruction), max_tokens, drafter("")};
  return read({&request, 1}, observer).front();
}

std::vector<TokenId> Model::predict(const Request& request, std::span<const TokenId> tokens) const {
  constexpr std::size_t kStepRows = 36;
  TextDecoder decoder(*ops_, llama_, 1);
  const Observer nobody;
  const Continuation start = Prompts(*this, decoder, nobody).add(request);
  std::vector<TokenId> predictions = {start.first_token};
  while (predictions.size() < tokens.size()) {
    std::vector<StepRow> rows;
    for (std::size_t i = predictions.size() - 1; i + 1 < tokens.size() && rows.size() < kStepRows;
         ++i)
      rows.push_back({0, start.prompt_length + i, tokens[i]});
    std::ranges::copy(decoder.step(rows), std::back_inserter(predictions));
  }
  return predictions;
}

}  // namespace hushpage::granite_docling
