#include "generate/greedy.h"

#include <algorithm>
#include <numeric>

#include "base/observe.h"

namespace hushpage {
namespace {

// Appends a token, and says whether the sequence goes on.
bool accept(const Continuation& continuation, TokenId token, Generation& generation) {
  if (token < 0) fail(ErrorCode::model, "the model's scores are not finite: its weights are damaged");
  generation.tokens.push_back(token);
  generation.sound_tokens = generation.tokens.size();
  if (std::ranges::count(continuation.end_tokens, token) > 0) {
    generation.stop = StopReason::end;
  } else if (const auto sound = continuation.loop_guard ? continuation.loop_guard(token) : std::nullopt) {
    generation.stop = StopReason::loop;
    generation.sound_tokens = *sound;
  } else if (generation.tokens.size() >= continuation.max_tokens) {
    generation.stop = StopReason::token_limit;
  } else {
    return true;
  }
  return false;
}

}  // namespace

std::vector<Generation> generate(Decoder& decoder, std::span<const Continuation> continuations,
                                 const Observer& observer) {
  std::vector<Generation> generations(continuations.size());
  std::vector<std::size_t> running(continuations.size());
  std::iota(running.begin(), running.end(), 0);
  std::vector<TokenId> predicted;
  Progress progress{Stage::decode};
  for (const Continuation& continuation : continuations) {
    predicted.push_back(continuation.first_token);
    progress.total += continuation.max_tokens;
  }

  while (true) {
    std::vector<StepRow> rows;
    for (std::size_t i = 0; i < predicted.size(); ++i) {
      const std::size_t index = running[i];
      const Continuation& continuation = continuations[index];
      const std::size_t position = continuation.prompt_length + generations[index].tokens.size();
      if (accept(continuation, predicted[i], generations[index])) {
        running[rows.size()] = index;
        rows.push_back({continuation.sequence, position, predicted[i]});
      } else {
        decoder.roll_back(continuation.sequence, 0);  // Frees its memory for the others.
      }
    }
    progress.done += predicted.size();
    notify(observer, progress);
    if (rows.empty()) return generations;
    stop_if_cancelled(observer);
    predicted = decoder.step(rows);
  }
}

}  // namespace hushpage
