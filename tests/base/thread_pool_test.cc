#include "base/thread_pool.h"

#include <sched.h>

#include "base/platform.h"
#include "support/helpers.h"

namespace hushpage {
namespace {

TEST(ThreadPool, RunsEachTaskOnceInLoopAfterLoop) {
  for (const int threads : {1, 2, 7}) {
    ThreadPool pool(threads);
    for (std::size_t round = 0; round < 2000; ++round) {
      std::vector<int> runs(round % 41);
      pool.run(runs.size(), [&](std::size_t task, std::size_t thread) {
        runs[task] += thread < pool.size() ? 1 : 2;
      });
      ASSERT_EQ(runs, std::vector<int>(runs.size(), 1));
    }
  }
}

TEST(ThreadPool, WakesSleepingWorkers) {
  ThreadPool pool(2);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  std::atomic<int> arrived = 0;
  std::atomic<int> met = 0;
  pool.run(2, [&](std::size_t, std::size_t) {
    ++arrived;
    for (int i = 0; i < 10'000 && arrived < 2; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    met += arrived == 2 ? 1 : 0;
  });
  EXPECT_EQ(met, 2);
}

TEST(ThreadPool, RespectsAffinity) {
  std::size_t size = 0;
  std::thread([&] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    size = ThreadPool(0).size();
  }).join();
  EXPECT_EQ(size, 1);
}

TEST(CpuQuota, IsTheTightestOfAGroupAndItsParents) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "0::/pods/one\n");
  root.write("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
  root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(cpu_quota(root.path()), 1.5);
}

TEST(CpuQuota, ReadsVersion1InsideAContainer) {
  const ScratchFolder root;
  root.write("proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
  EXPECT_EQ(cpu_quota(root.path()), 3);
}

}  // namespace
}  // namespace hushpage
