#include "base/batcher.h"

#include <future>
#include <latch>

#include "base/observe.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

using testing::UnorderedElementsAre;
using Seats = std::span<Batcher::Seat* const>;

// Callers queue up behind a first batch, which ends when all of them are waiting.
class Batching : public testing::Test {
 protected:
  struct Caller {
    int number = 0;
    std::string kind;
    std::function<bool()> is_cancelled = [] { return false; };
  };

  // Gives each caller's doubled number, or its error's code.
  std::vector<int> run(const std::vector<Caller>& callers) {
    std::latch is_busy(1), are_waiting(std::ssize(callers));
    auto first = std::async(std::launch::async, [&] {
      batcher_.run(nullptr, "first", 1, 1, {}, [&](Seats, const Observer&) {
        is_busy.count_down();
        are_waiting.wait();
      });
    });
    is_busy.wait();
    std::vector<std::future<int>> running;
    running.reserve(callers.size());
    for (const Caller& caller : callers)
      running.push_back(std::async(std::launch::async, [&] { return call(caller, are_waiting); }));
    first.get();
    std::vector<int> results;
    results.reserve(running.size());
    for (std::future<int>& result : running) results.push_back(result.get());
    return results;
  }

  std::vector<std::size_t> sizes;
  std::atomic<bool> has_begun = false;

 private:
  int call(Caller caller, std::latch& are_waiting) {
    const std::thread::id own = std::this_thread::get_id();
    bool has_counted = false, has_progress = false;
    const Observer observer{
        [&](const Progress&) { has_progress = std::this_thread::get_id() == own; },
        [&] {
          if (!std::exchange(has_counted, true)) are_waiting.count_down();
          return caller.is_cancelled();
        }};
    try {
      batcher_.run(&caller.number, caller.kind, 1, 3, observer,
                   [this](Seats seats, const Observer& everyone) { work(seats, everyone); });
    } catch (const Error& error) {
      return -static_cast<int>(error.code());
    }
    EXPECT_TRUE(has_progress);
    return caller.number;
  }

  void work(Seats seats, const Observer& everyone) {
    sizes.push_back(seats.size());
    has_begun = true;
    announce(everyone, {});
    for (const Batcher::Seat* seat : seats) {
      if (seat->share<int>() < 0) fail(ErrorCode::input, "it is negative");
    }
    for (const Batcher::Seat* seat : seats) seat->share<int>() *= 2;
  }

  Batcher batcher_;
};

TEST_F(Batching, JoinsOneKindUpToTheCapacity) {
  EXPECT_EQ(run({{1, "a"}, {2, "a"}, {3, "b"}, {4, "a"}, {5, "a"}, {6, "a"}}),
            (std::vector{2, 4, 6, 8, 10, 12}));
  EXPECT_THAT(sizes, UnorderedElementsAre(3, 2, 1));
}

TEST_F(Batching, AnErrorReachesOnlyItsCaller) {
  EXPECT_EQ(run({{1}, {-1}, {3}}), (std::vector{2, -3, 6}));
  EXPECT_THAT(sizes, testing::ElementsAre(3, 1, 1, 1));
}

TEST_F(Batching, CancellingWithinABatchLeavesTheOthers) {
  EXPECT_EQ(run({{1}, {2, "", [&] { return has_begun.load(); }}, {3}}), (std::vector{2, -130, 6}));
  EXPECT_THAT(sizes, testing::ElementsAre(3));
}

TEST_F(Batching, ACallerCanLeaveTheQueue) {
  EXPECT_EQ(run({{1, "a", [] { return true; }}, {2, "b"}}), (std::vector{-130, 4}));
}

}  // namespace
}  // namespace hushpage
