#pragma once

// What this process may use: the machine's, or the least that a control group above the process
// allows. That is how both containers and systemd set limits. `root` stands for "/".

#include <cstdint>
#include <filesystem>

namespace ventral {

// The cores that it may run on, or its CPU quota rounded up. oneTBB looks only at the first.
int UsableCores(const std::filesystem::path& root = "/");

// In bytes, with its children.
uint64_t UsableMemory(const std::filesystem::path& root = "/");

}  // namespace ventral
