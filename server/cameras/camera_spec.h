#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/recognition/placement.h"

namespace ventral {

struct CameraSpec {
  std::string name;
  std::string source;
  std::optional<std::string> pin = std::nullopt;
  std::optional<Intrinsics> intrinsics = std::nullopt;
};

// Reads the values of --camera NAME=SOURCE, --camera-pin and --camera-intrinsics. An error never
// quotes one, as it may hold a password.
std::vector<CameraSpec> ParseCameraSpecs(const std::vector<std::string>& values,
                                         const std::vector<std::string>& pins,
                                         const std::vector<std::string>& intrinsics);

}  // namespace ventral
