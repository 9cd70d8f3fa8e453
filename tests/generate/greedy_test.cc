#include "generate/greedy.h"

#include "support/helpers.h"

namespace hushpage {
namespace {

using testing::ElementsAre;

// Answers each token with the next number.
struct CountingDecoder final : Decoder {
  std::vector<TokenId> step(std::span<const StepRow> rows) override {
    step_sizes.push_back(rows.size());
    std::vector<TokenId> next;
    for (const StepRow& row : rows) {
      EXPECT_EQ(row.position, lengths[row.sequence]++);
      next.push_back(row.token + 1);
    }
    return next;
  }
  void roll_back(std::size_t sequence, std::size_t length) override { lengths[sequence] = length; }

  std::vector<std::size_t> lengths = {4, 9, 2};
  std::vector<std::size_t> step_sizes;
};

TEST(Generate, EachSequenceRunsToItsOwnStop) {
  const auto loops_at_33 = [](TokenId token) {
    return token == 33 ? std::optional<std::size_t>(1) : std::nullopt;
  };
  const std::vector<Continuation> continuations = {
      {0, 4, 10, 2, {11}}, {1, 9, 20, 3, {11}}, {2, 2, 30, 100, {11}, loops_at_33}};
  CountingDecoder decoder;
  const std::vector<Generation> results = generate(decoder, continuations, {});

  EXPECT_THAT(results[0].tokens, ElementsAre(10, 11));
  EXPECT_EQ(results[0].stop, StopReason::end);  // Although it is at its limit too.
  EXPECT_THAT(results[1].tokens, ElementsAre(20, 21, 22));
  EXPECT_EQ(results[1].stop, StopReason::token_limit);
  EXPECT_THAT(results[2].tokens, ElementsAre(30, 31, 32, 33));
  EXPECT_EQ(results[2].stop, StopReason::loop);
  EXPECT_EQ(results[2].sound_tokens, 1);
  EXPECT_THAT(decoder.step_sizes, ElementsAre(3, 2, 1));
  EXPECT_THAT(decoder.lengths, testing::Each(0));
}

TEST(Generate, StopsWhenCancelled) {
  CountingDecoder decoder;
  const Observer observer{{}, [&] { return decoder.step_sizes.size() == 2; }};
  EXPECT_THAT(
      [&] {
        generate(decoder, std::vector<Continuation>{{0, 4, 10, 100}}, observer);
      },
      fails_with(ErrorCode::interrupted, ""));
  EXPECT_EQ(decoder.step_sizes.size(), 2);
}

}  // namespace
}  // namespace hushpage
