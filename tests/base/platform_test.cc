#include "base/platform.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

namespace hushpage {
namespace {

TEST(RunApart, GivesAResultOfAnyLength) {
  for (const std::string& result : {std::string(), std::string(300'000, '.')})
    EXPECT_EQ(run_apart([&] { return result; }), result);
}

TEST(RunApart, GivesNothingIfTheWorkDies) {
  EXPECT_FALSE(run_apart([]() -> std::string { std::abort(); }));
  EXPECT_FALSE(run_apart([]() -> std::string { throw std::bad_alloc(); }));
}

TEST(RunApart, EndsTheWorkWhenItsTimeIsUp) {
  const auto handler = std::signal(SIGALRM, SIG_IGN);  // As a host program might.
  EXPECT_FALSE(run_apart([] {
    if (alarm(0) > 0) std::raise(SIGALRM);
    return "survived";
  }));
  std::signal(SIGALRM, handler);
}

}  // namespace
}  // namespace hushpage
