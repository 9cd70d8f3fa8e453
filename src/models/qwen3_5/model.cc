#include "models/qwen3_5/model.h"

#include "base/observe.h"
#include "checkpoint/checkpoint.h"
#include "generate/lookup_drafter.h"
#include "generate/repetition.h"
#include "text/unicode.h"

namespace hushpage::qwen3_5 {
namespace {

WordLevel read_tokenizer(const std::filesystem::path& folder) {
  return with_context("tokenizer.json", [&] {
    return WordLevel(Bytes::of_file(folder / "tokenizer.json", ErrorCode::model).view());
  });
}

// A token is a character, and a form's dots or a table's equal rows are real repetition, so a loop
// must be longer than a page's lines are.
LoopGuard make_loop_guard() {
  constexpr std::size_t kLongestPeriod = 500;
  constexpr std::size_t kFewestTurns = 40;
  constexpr std::size_t kFewestTokens = 600;
  return [repetition = Repetition<TokenId>(kLongestPeriod)](TokenId token) mutable {
    repetition.push(token);
    const auto cycle = repetition.find(kFewestTurns, kFewestTokens);
    return cycle.period == 0 ? std::nullopt : std::optional(repetition.end_of_first_turn(cycle));
  };
}

}  // namespace

// Braces, so that a checkpoint of another kind is refused by its configuration first.
Model::Model(const std::filesystem::path& folder, std::unique_ptr<Ops> ops)
    : Model{folder, read_config(folder), map_weights(folder), ops} {}

Model::Model(const std::filesystem::path& folder, ModelConfig config, const StoredTensors& tensors,
             std::unique_ptr<Ops>& ops)
    : ops_(std::move(ops)),
      config_(std::move(config)),
      tokenizer_(read_tokenizer(folder)),
      vision_(*ops_, Weights(*ops_, tensors)["model.visual"], config_.vision, config_.text.width),
      language_model_(*ops_, Weights(*ops_, tensors), config_.text) {
  if (tokenizer_.control_token("<|image_pad|>") != config_.image_token) {
    fail(ErrorCode::model, "config.json and tokenizer.json disagree on the image token");
  }
  for (const char* control : {"<|im_start|>", "<|vision_start|>", "<|vision_end|>"})
    tokenizer_.control_token(control);
  if (config_.end_tokens.empty()) config_.end_tokens = {tokenizer_.control_token("<|im_end|>")};
}

std::vector<TokenId> Model::prompt_for(Canvas canvas, const std::string& instruction) const {
  std::vector<TokenId> prompt = tokenizer_.encode_template("<|im_start|>user\n<|vision_start|>");
  prompt.insert(prompt.end(), canvas.tokens(), config_.image_token);
  for (const TokenId token : tokenizer_.encode_template("<|vision_end|>" + instruction +
                                                        "<|im_end|>\n<|im_start|>assistant\n")) {
    prompt.push_back(token);
  }
  if (static_cast<std::size_t>(std::ranges::max(prompt)) >= config_.text.vocabulary) {
    fail(ErrorCode::model, "the tokenizer has more tokens than the model has embeddings");
  }
  return prompt;
}

bool knows_transcript_prompt(const std::filesystem::path& folder) {
  std::filesystem::path named = (absolute(folder) / "").lexically_normal().parent_path();
  if (named.parent_path().filename() == "snapshots") named = named.parent_path().parent_path();
  return lower_case(named.filename().string()).find("surya-ocr") == std::string::npos;
}

// The model has one instruction for a crop of any kind.
std::string instruction_for(const std::string& prompt) {
  if (prompt == "page") return kPagePrompt;
  if (prompt.starts_with("region:"))
    fail(ErrorCode::usage, "only granite-docling reads a region. Crop the image instead.");
  return prompt.find(' ') == std::string::npos ? kBlockPrompt : prompt;
}

Continuation Model::start(TextDecoder& decoder, std::size_t sequence, Patches patches,
                          const Request& request, const Observer& observer) const {
  const Canvas canvas = patches.canvas;
  const std::vector<TokenId> prompt = prompt_for(canvas, request.instruction);
  const std::size_t positions = request.is_bucket
                                    ? std::min(kBucketPositions, config_.text.positions)
                                    : config_.text.positions;
  if (prompt.size() >= positions)
    fail(ErrorCode::usage, "the prompt takes ", prompt.size(), " of ", positions, " positions");
  const std::size_t room = positions - prompt.size();
  if (request.is_bucket && request.max_tokens > room) {
    fail(ErrorCode::usage, "in the bucket ", canvas.name(), ", the limit of ", positions,
         " positions leaves ", room, " tokens. Lower --max-tokens.");
  }

  Continuation continuation{sequence, prompt.size()};
  continuation.first_token =
      decoder.prefill(sequence, prompt, config_.image_token, vision_(std::move(patches), observer),
                      canvas, observer);
  // No page holds more, and a model that wanders would otherwise go on for hours.
  constexpr std::size_t kUsualLimit = 12'288;
  continuation.max_tokens =
      std::min(request.max_tokens == 0 ? kUsualLimit : request.max_tokens, room);
  continuation.end_tokens = config_.end_tokens;
  continuation.loop_guard = make_loop_guard();
  continuation.drafter = request.drafter;
  continuation.watcher = request.watcher;
  return continuation;
}

std::vector<Generation> Model::read(std::span<const Request> requests,
                                    const std::function<Patches(std::size_t)>& patches,
                                    const Observer& observer) const {
  TextDecoder decoder(*ops_, language_model_, requests.size(), requests.front().on_logits);
  std::vector<Continuation> continuations;
  continuations.reserve(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i)
    continuations.push_back(start(decoder, i, patches(i), requests[i], observer));
  return generate(decoder, continuations, observer);
}

Generation Model::read(Patches patches, const Request& request, const Observer& observer) const {
  return read(
             {&request, 1}, [&](std::size_t) { return std::move(patches); }, observer)
      .front();
}

Drafter Model::drafter(std::string_view expected) const {
  std::vector<ExpectedToken> tokens;
  for (const TokenId id : tokenizer_.encode_template(expected)) {
    if (static_cast<std::size_t>(id) < config_.text.vocabulary) tokens.push_back({id});
  }
  return LookupDrafter(std::move(tokens));
}

}  // namespace hushpage::qwen3_5
