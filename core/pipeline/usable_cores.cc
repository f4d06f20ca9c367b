#include "core/pipeline/usable_cores.h"

#include <tbb/info.h>

#include <algorithm>
#include <cstdint>
#include <fstream>

namespace ventral {

int UsableCores(const std::filesystem::path& cgroup_root) {
  // Without a quota, version 2 of cgroups says "max" and version 1 says -1.
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(cgroup_root / "cpu.max") >> quota >> period)) {
    std::ifstream(cgroup_root / "cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream(cgroup_root / "cpu/cpu.cfs_period_us") >> period;
  }
  const int cores = tbb::info::default_concurrency();
  if (quota <= 0 || period <= 0) return cores;
  return static_cast<int>(std::min<int64_t>(cores, (quota + period - 1) / period));
}

}  // namespace ventral
