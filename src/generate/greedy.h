#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "hushpage/progress.h"
#include "tokenizer/token.h"

namespace hushpage {

struct StepRow {
  std::size_t sequence = 0;
  std::size_t position = 0;
  TokenId token = 0;
};

/// The state of a network that is writing one or more sequences.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// The greedy token after each row. A sequence may give several rows, adjacent and in order; a
  /// row's answer does not depend on what else is in the step.
  virtual std::vector<TokenId> step(std::span<const StepRow> rows) = 0;
  /// Forgets all but the first `length` positions of a sequence.
  virtual void roll_back(std::size_t sequence, std::size_t length) = 0;
};

enum class StopReason { end, token_limit, loop };

/// Sees each new token. Once they loop, it returns how many are worth keeping.
using LoopGuard = std::function<std::optional<std::size_t>(TokenId)>;

/// Guesses what follows the tokens written so far, as ids that the model has. The guesses are
/// checked together in one step, so right ones save time and wrong ones change no token.
using Drafter = std::function<std::vector<TokenId>(std::span<const TokenId> written)>;

/// Sees the tokens whenever one is added. If it returns false, the sequence ends as at its limit.
using Watcher = std::function<bool(std::span<const TokenId> written)>;

/// A sequence whose prompt the decoder has already read.
struct Continuation {
  std::size_t sequence = 0;
  std::size_t prompt_length = 0;
  TokenId first_token = 0;  ///< What the prompt's last position predicted.
  std::size_t max_tokens = 1;
  std::vector<TokenId> end_tokens;
  LoopGuard loop_guard;  ///< Optional.
  Drafter drafter;       ///< Optional.
  Watcher watcher;       ///< Optional.
};

struct Generation {
  std::vector<TokenId> tokens;  ///< All that the model wrote, the end token included.
  StopReason stop = StopReason::end;
  std::size_t sound_tokens = 0;  ///< The same count, less the repeats of a loop.
};

/// Decodes all the sequences together, each until its own stop.
std::vector<Generation> generate(Decoder& decoder, std::span<const Continuation> continuations,
                                 const Observer& observer);

}  // namespace hushpage
