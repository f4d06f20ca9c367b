#include "core/pipeline/usable_cores.h"

#include <gtest/gtest.h>

#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

TEST(UsableCores, FollowsAQuotaOfCgroupsVersion2) {
  const ScratchFolder root;
  const int all = UsableCores(root.path());
  const std::vector<std::pair<std::string, int>> cases = {{"50000 100000\n", 1},
                                                          {"150000 100000\n", std::min(all, 2)},
                                                          {"900000000 100000\n", all},
                                                          {"max 100000\n", all}};
  for (const auto& [quota, cores] : cases) {
    root.Write("cpu.max", quota);
    EXPECT_EQ(UsableCores(root.path()), cores) << quota;
  }
}

TEST(UsableCores, FollowsAQuotaOfCgroupsVersion1) {
  const ScratchFolder root;
  const int all = UsableCores(root.path());
  root.Write("cpu/cpu.cfs_period_us", "100000\n");
  root.Write("cpu/cpu.cfs_quota_us", "100000\n");
  EXPECT_EQ(UsableCores(root.path()), 1);
  root.Write("cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(UsableCores(root.path()), all);
}

}  // namespace
}  // namespace ventral::testing
