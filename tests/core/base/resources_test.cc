#include "core/base/resources.h"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

TEST(Resources, FollowAContainersQuotaInCgroupsVersion2) {
  const ScratchFolder root;
  const int all = UsableCores(root.path());
  root.Write("proc/self/cgroup", "0::/\n");
  const std::vector<std::pair<std::string, int>> cases = {{"50000 100000\n", 1},
                                                          {"150000 100000\n", std::min(all, 2)},
                                                          {"900000000 100000\n", all},
                                                          {"max 100000\n", all}};
  for (const auto& [quota, cores] : cases) {
    root.Write("sys/fs/cgroup/cpu.max", quota);
    EXPECT_EQ(UsableCores(root.path()), cores) << quota;
  }
}

TEST(Resources, FollowTheLimitsOfASystemdServiceAndOfItsSlice) {
  const ScratchFolder root;
  root.Write("proc/self/cgroup", "0::/system.slice/ventral.service\n");
  root.Write("sys/fs/cgroup/system.slice/ventral.service/cpu.max", "100000 100000\n");
  root.Write("sys/fs/cgroup/system.slice/ventral.service/memory.max", "max\n");
  root.Write("sys/fs/cgroup/system.slice/memory.max", "123456789\n");
  EXPECT_EQ(UsableCores(root.path()), 1);
  EXPECT_EQ(UsableMemory(root.path()), 123456789);
}

TEST(Resources, FollowCgroupsVersion1) {
  const ScratchFolder root;
  const int all = UsableCores(root.path());
  root.Write("proc/self/cgroup", "5:memory:/docker/1\n4:cpuset:/\n3:cpu,cpuacct:/docker/1\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
  root.Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000\n");
  EXPECT_EQ(UsableCores(root.path()), 1);
  EXPECT_EQ(UsableMemory(root.path()), 1000000);
  root.Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(UsableCores(root.path()), all);
}

}  // namespace
}  // namespace ventral::testing
