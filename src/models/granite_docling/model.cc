#include "models/granite_docling/model.h"

#include <algorithm>

#include "base/observe.h"
#include "checkpoint/checkpoint.h"
#include "models/granite_docling/box_drafter.h"
#include "models/granite_docling/loop_guard.h"
#include "models/granite_docling/prompt.h"
#include "models/granite_docling/text_decoder.h"

namespace hushpage::granite_docling {
namespace {

ByteLevelBpe read_tokenizer(const std::filesystem::path& folder) {
  return with_context("tokenizer.json", [&] {
    return ByteLevelBpe(Bytes::of_file(folder / "tokenizer.json", ErrorCode::model).view());
  });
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

std::vector<Tensor> Model::encode_tiles(const TiledPage& page, const Observer& observer) const {
  const std::size_t count = page.grid().tiles();
  const std::size_t patch_values = vision_.embeddings.weight.columns();
  std::vector<Tensor> tiles;
  for (std::size_t i = 0; i < count; ++i) {
    announce(observer, {Stage::vision, i, count});
    const Pass pass{"granite-docling tile",
                    Workload::bulk,
                    {ops_->upload_floats(page.patches(i), patch_values)}};
    const auto encode = [&](std::span<const Tensor> in) {
      return std::vector{vision_(*ops_, in[0])};
    };
    tiles.push_back(ops_->run(pass, encode).front());
  }
  return tiles;
}

Generation Model::read(const Image& page, std::string_view instruction, std::size_t max_tokens,
                       const Observer& observer) const {
  TextDecoder decoder(*ops_, llama_, 1);
  Continuation continuation;
  {  // The tiles are dropped before the cache grows.
    announce(observer, {Stage::resize});
    const TiledPage tiled(page, config_.tiling);
    const std::vector<TokenId> prompt =
        build_prompt(tokenizer_, tiled.grid(), config_.vision.tokens_per_tile(), instruction);
    if (prompt.size() >= config_.text.positions) {
      fail(ErrorCode::usage, "the prompt takes ", prompt.size(), " of the model's ",
           config_.text.positions, " positions");
    }
    const std::vector<Tensor> tiles = encode_tiles(tiled, observer);
    announce(observer, {Stage::prefill, 0, prompt.size()});
    continuation.prompt_length = prompt.size();
    continuation.first_token = decoder.prefill(0, prompt, image_token_, tiles);
  }
  const std::size_t room = config_.text.positions - continuation.prompt_length;
  continuation.max_tokens = max_tokens == 0 ? room : std::min(max_tokens, room);
  continuation.end_tokens = config_.end_tokens;
  DocTagsLoopGuard guard;
  continuation.loop_guard = [&](TokenId token) { return guard.push(tokenizer_.piece(token)); };
  continuation.drafter = BoxDrafter(tokenizer_);
  return generate(decoder, {&continuation, 1}, observer).front();
}

}  // namespace hushpage::granite_docling
