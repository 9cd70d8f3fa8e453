#include "generate/greedy.h"

#include <algorithm>
#include <list>

#include "base/observe.h"

namespace hushpage {
namespace {

// One sequence on its way.
class Writer {
 public:
  Writer(const Continuation& continuation, Generation& generation)
      : continuation_(continuation), generation_(generation) {
    accept(continuation.first_token);
  }

  bool is_running() const { return is_running_; }

  // The newest token, and after it the drafter's guesses.
  void add_rows(std::vector<StepRow>& rows) {
    const std::vector<TokenId>& tokens = generation_.tokens;
    draft_ = continuation_.drafter ? continuation_.drafter(tokens) : std::vector<TokenId>();
    draft_.resize(std::min(draft_.size(), continuation_.max_tokens - tokens.size() - 1));
    std::size_t position = held();
    rows.push_back({continuation_.sequence, position, tokens.back()});
    for (const TokenId guess : draft_) rows.push_back({continuation_.sequence, ++position, guess});
  }

  // Takes the answers to its rows off the front. One counts only while the guesses before it held.
  void take_answers(std::span<const TokenId>& answers) {
    accept(answers[0]);
    for (std::size_t i = 0; is_running_ && i < draft_.size() && draft_[i] == answers[i]; ++i) {
      accept(answers[i + 1]);
    }
    answers = answers.subspan(draft_.size() + 1);
  }

  // Forgets wrong guesses. A finished sequence frees all its memory for the others.
  void trim(Decoder& decoder) const {
    decoder.roll_back(continuation_.sequence, is_running_ ? held() : 0);
  }

 private:
  // The decoder has read everything but the newest token.
  std::size_t held() const { return continuation_.prompt_length + generation_.tokens.size() - 1; }

  void accept(TokenId token) {
    if (token < 0)
      fail(ErrorCode::model, "the model's scores are not finite: its weights are damaged");
    generation_.tokens.push_back(token);
    generation_.sound_tokens = generation_.tokens.size();
    const LoopGuard& guard = continuation_.loop_guard;
    const bool is_wanted = !continuation_.watcher || continuation_.watcher(generation_.tokens);
    is_running_ = false;
    if (std::ranges::count(continuation_.end_tokens, token) > 0) {
      generation_.stop = StopReason::end;
    } else if (const auto sound = guard ? guard(token) : std::nullopt) {
      generation_.stop = StopReason::loop;
      generation_.sound_tokens = *sound;
    } else if (generation_.tokens.size() >= continuation_.max_tokens || !is_wanted) {
      generation_.stop = StopReason::token_limit;
    } else {
      is_running_ = true;
    }
  }

  const Continuation& continuation_;
  Generation& generation_;
  std::vector<TokenId> draft_;
  bool is_running_ = true;
};

}  // namespace

std::vector<Generation> generate(Decoder& decoder, std::span<const Continuation> continuations,
                                 const Observer& observer) {
  std::vector<Generation> generations(continuations.size());
  std::list<Writer> writers;
  Progress progress{Stage::decode};
  for (std::size_t i = 0; i < continuations.size(); ++i) {
    writers.emplace_back(continuations[i], generations[i]);
    progress.total += continuations[i].max_tokens;
  }

  while (true) {
    for (const Writer& writer : writers) writer.trim(decoder);
    writers.remove_if([](const Writer& writer) { return !writer.is_running(); });
    progress.done = 0;
    for (const Generation& generation : generations) progress.done += generation.tokens.size();
    notify(observer, progress);
    if (writers.empty()) return generations;
    stop_if_cancelled(observer);

    std::vector<StepRow> rows;
    for (Writer& writer : writers) writer.add_rows(rows);
    const std::vector<TokenId> answers = decoder.step(rows);
    std::span<const TokenId> rest = answers;
    for (Writer& writer : writers) writer.take_answers(rest);
  }
}

}  // namespace hushpage
