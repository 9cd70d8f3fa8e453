#include "base/in_order.h"

#include <atomic>
#include <latch>

#include "support/helpers.h"

namespace hushpage {
namespace {

TEST(InOrder, GivesResultsErrorsAndProgressInOrderOnTheCallersThread) {
  std::vector<std::uint64_t> seen;
  const Observer observer{[&, caller = std::this_thread::get_id()](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    seen.push_back(progress.done);
  }};
  std::latch first_three(3);
  InOrder<std::size_t> squares(5, 3, observer, [&](std::size_t i, const Observer& own) {
    if (i < 3) first_three.arrive_and_wait();  // So they do run at once.
    notify(own, {Stage::render, i});
    if (i == 3) fail(ErrorCode::input, "three");
    return i * i;
  });
  for (const std::size_t square : {0, 1, 4}) EXPECT_EQ(squares.next(), square);
  EXPECT_THAT([&] { squares.next(); }, fails_with(ErrorCode::input, "three"));
  EXPECT_EQ(squares.next(), 16);
  EXPECT_THAT(seen, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(InOrder, CancelsItsTasksAndBeginsOnlyAFew) {
  std::atomic<int> begun = 0;
  const Observer observer{.is_cancelled = [&] { return begun > 0; }};
  const auto run = [&] {
    InOrder<int>(1000, 2, observer, [&](std::size_t, const Observer& own) {
      ++begun;
      while (!is_cancelled(own)) std::this_thread::yield();
      return 0;
    }).next();
  };
  EXPECT_THAT(run, fails_with(ErrorCode::interrupted, "interrupted"));
  EXPECT_LE(begun, 2);
}

}  // namespace
}  // namespace hushpage
