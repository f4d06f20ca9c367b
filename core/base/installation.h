#pragma once

#include <filesystem>

namespace ventral {

// The build tree is laid out like an installation, so one rule serves both.

// The folder of the running program, and so of Ventral's other programs.
inline std::filesystem::path ProgramFolder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

inline std::filesystem::path SharedFolder() {
  return ProgramFolder().parent_path() / "share/ventral";
}

inline std::filesystem::path ShippedModelPath() { return SharedFolder() / "realtime.vmodel"; }
inline std::filesystem::path ShippedDinoFolder() { return SharedFolder() / "dinov2-small"; }

}  // namespace ventral
