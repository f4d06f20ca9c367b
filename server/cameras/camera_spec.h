#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ventral {

struct CameraSpec {
  std::string name;
  std::string source;
  std::optional<std::string> pin = std::nullopt;
};

// Reads the values of --camera NAME=SOURCE and --camera-pin NAME=FINGERPRINT. An error never quotes
// one, as it may hold a password.
std::vector<CameraSpec> ParseCameraSpecs(const std::vector<std::string>& values,
                                         const std::vector<std::string>& pins);

}  // namespace ventral
