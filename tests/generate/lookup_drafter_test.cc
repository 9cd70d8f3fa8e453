#include "generate/lookup_drafter.h"

#include <numeric>
#include <random>

#include "support/helpers.h"

namespace hushpage {
namespace {

using Tokens = std::vector<TokenId>;

struct Cost {
  std::size_t steps = 0, rows = 0;
};

Cost cost_of_writing(const Tokens& truth, LookupDrafter drafter) {
  Cost cost;
  for (auto next = truth.begin() + 1; next < truth.end(); ++next, ++cost.steps) {
    const Tokens guesses = drafter({truth.begin(), next});
    cost.rows += 1 + guesses.size();
    next = std::mismatch(next, truth.end() - 1, guesses.begin(), guesses.end()).first;
  }
  return cost;
}

Tokens random_text(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Tokens tokens(count);
  for (TokenId& token : tokens) token = static_cast<TokenId>(1000 + random() % 400);
  return tokens;
}

std::vector<ExpectedToken> expecting(const Tokens& tokens) {
  std::vector<ExpectedToken> expected;
  for (const TokenId id : tokens) expected.push_back({id});
  return expected;
}

TEST(LookupDrafter, FollowsATextThroughChangesAndAnotherOrder) {
  const Tokens truth = random_text(1000, 1);
  Tokens expected = truth;
  std::rotate(expected.begin(), expected.begin() + 400, expected.end());
  for (std::ptrdiff_t at = 50; at < 950; at += 150) {
    expected[at] = 1;
    expected.erase(expected.begin() + at + 50);
    expected.insert(expected.begin() + at + 75, 2);
  }
  EXPECT_LT(cost_of_writing(truth, LookupDrafter(expecting(expected))).steps, 130);
}

TEST(LookupDrafter, StopsGuessingWhereGuessesFail) {
  const Cost cost =
      cost_of_writing(random_text(1000, 1), LookupDrafter(expecting(random_text(1000, 2))));
  EXPECT_LT(cost.rows, 1100);
}

TEST(LookupDrafter, FindsRepeatsInWhatWasWritten) {
  Tokens truth = random_text(100, 1);
  for (int turn = 0; turn < 4; ++turn) std::ranges::copy(random_text(100, 1), back_inserter(truth));
  EXPECT_LT(cost_of_writing(truth, LookupDrafter({})).steps, 200);
}

TEST(LookupDrafter, LearnsByHowMuchItsEstimatesAreOff) {
  Tokens truth = random_text(400, 1);
  std::vector<ExpectedToken> expected = expecting(truth);
  for (int at = 5; at < 400; at += 10) {
    expected[at] = {at, 0};
    truth[at] = at + 2;
  }
  const Numerals numerals{[](TokenId id) { return id < 1000 ? std::optional(id) : std::nullopt; },
                          [](int value) { return std::optional(value); }};
  EXPECT_LT(cost_of_writing(truth, LookupDrafter(expected, numerals)).steps, 35);
}

}  // namespace
}  // namespace hushpage
