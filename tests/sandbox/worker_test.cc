#include "sandbox/worker.h"

#include <fcntl.h>

#include <algorithm>

#include "base/limits.h"
#include "base/platform.h"
#include "sandbox/scope.h"
#include "support/helpers.h"

namespace hushpage::sandbox {
namespace {

using testing::Contains, testing::Not;

class Rogue : public testing::Test {
 protected:
  Rogue() {
    std::filesystem::create_directory(granted_);
    for (const std::string& path : {granted_ + "/font", secret_, granted_ + "-beside"})
      std::ofstream(path) << "text";
  }

  /// `lacking` names a layer that the system is to be without.
  Worker& start(const std::string& lacking = "") {
    return worker_.emplace(Role{lacking, granted_}, library_folder() / "hushpage_rogue_worker");
  }
  bool can(const char* attempt, const std::string& what = "") {
    return worker_->ask(Message::of(attempt, what)).take<bool>();
  }
  bool has(const char* layer) const { return std::ranges::count(worker_->layers(), layer) > 0; }

  std::vector<std::pair<const char*, std::string>> uses_of_files() const {
    return {{"read", secret_},
            {"read", granted_ + "/../secret"},
            {"read", granted_ + "-beside"},
            {"list", folder_.path()},
            {"write", secret_},
            {"write", granted_ + "/new"},
            {"program", "/bin/true"},
            {"remove", granted_ + "/font"}};
  }
  std::vector<std::pair<const char*, std::string>> all_attempts() const {
    auto all = uses_of_files();
    all.insert(all.end(), {{"describe", secret_},
                           {"socket", "unix"},
                           {"socket", "internet"},
                           {"signal", std::to_string(getpid())}});
    return all;
  }

  ScratchFolder folder_;
  std::string granted_ = folder_.path() / "granted", secret_ = folder_.path() / "secret";
  std::optional<Worker> worker_;
};

TEST_F(Rogue, SucceedsInEachAttemptWithoutTheSandbox) {
  start("free");
  for (const auto& [attempt, what] : all_attempts())
    EXPECT_TRUE(can(attempt, what)) << attempt << what;
}

TEST_F(Rogue, FailsInEachAttempt) {
  for (const char* lacking : {"", "Landlock"}) {
    EXPECT_THAT(start(lacking).layers(), Not(Contains(lacking)));
    if (!has("seccomp")) GTEST_SKIP() << "this system has no seccomp";
    for (const auto& [attempt, what] : all_attempts())
      EXPECT_FALSE(can(attempt, what)) << attempt << what;
  }
}

TEST_F(Rogue, IsKeptFromFilesByLandlockAlone) {
  EXPECT_THAT(start("seccomp").layers(), Not(Contains("seccomp")));
  if (!has("Landlock")) GTEST_SKIP() << "this system has no Landlock";
  for (const auto& [attempt, what] : uses_of_files())
    EXPECT_FALSE(can(attempt, what)) << attempt << what;
  EXPECT_TRUE(can("read", granted_ + "/font"));
}

TEST_F(Rogue, HasWhatAParserNeeds) {
  start();
  EXPECT_TRUE(can("read", granted_ + "/font"));
  EXPECT_TRUE(can("describe", granted_ + "/font"));
  EXPECT_TRUE(can("list", granted_));
  EXPECT_TRUE(can("scratch"));
  EXPECT_TRUE(can("thread"));
  EXPECT_TRUE(can("memory", "1000000000"));
}

TEST_F(Rogue, InheritsNoSecretAndNoOpenFile) {
  setenv("HUSHPAGE_TEST_SECRET", "1", 1);
  const Descriptor file(open(secret_.c_str(), O_RDONLY));
  const Descriptor inheritable(fcntl(file.get(), F_DUPFD, 40));
  start();
  EXPECT_FALSE(can("variable", "HUSHPAGE_TEST_SECRET"));
  EXPECT_FALSE(can("descriptor", std::to_string(inheritable.get())));
  EXPECT_TRUE(can("descriptor", "3"));
  unsetenv("HUSHPAGE_TEST_SECRET");
}

TEST_F(Rogue, EndsAtItsMemoryLimit) {
  start();
  if (!has("resource limits")) GTEST_SKIP() << "a sanitizer leaves no room for a memory limit";
  EXPECT_THAT([&] { can("memory", std::to_string(limits::kWorkerBytes)); },
              fails_with(ErrorCode::input, "more memory than the limit of 4 GiB"));
  EXPECT_FALSE(worker_->is_ready());
}

TEST_F(Rogue, IsLostIfItCrashesOrMakesNoSense) {
  for (const char* attempt : {"abort", "babble"}) {
    start();
    EXPECT_THROW(can(attempt), WorkerLost) << attempt;
    EXPECT_FALSE(worker_->is_ready());
  }
}

TEST_F(Rogue, IsGivenUpAtTheDeadlineOrWhenTheJobIsCancelled) {
  bool is_cancelled = false;
  const Observer observer{.is_cancelled = [&] { return is_cancelled; }};
  start();
  const Scope job(observer, 1);
  EXPECT_THAT([&] { can("sleep"); }, fails_with(ErrorCode::input, "longer than the limit of 1 s"));
  EXPECT_FALSE(worker_->is_ready());
  start();
  is_cancelled = true;
  EXPECT_THAT([&] { can("sleep"); }, fails_with(ErrorCode::interrupted, "interrupted"));
}

TEST(Worker, NamesAProgramThatIsMissing) {
  EXPECT_THAT([] { Worker({"pages"}, "/nowhere/worker"); },
              fails_with(ErrorCode::internal, "\"/nowhere/worker\": No such file"));
}

}  // namespace
}  // namespace hushpage::sandbox
