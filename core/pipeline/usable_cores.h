#pragma once

#include <filesystem>

namespace ventral {

// How many cores this process can keep busy: those it may run on, or its container's CPU quota
// rounded up, whichever is fewer. oneTBB looks only at the first.
int UsableCores(const std::filesystem::path& cgroup_root = "/sys/fs/cgroup");

}  // namespace ventral
