#pragma once

#include <string>
#include <vector>

namespace ventral {

struct CameraSpec {
  std::string name;
  std::string source;
};

// Reads the values of --camera NAME=SOURCE. An error never quotes one, as it may hold a password.
std::vector<CameraSpec> ParseCameraSpecs(const std::vector<std::string>& values);

}  // namespace ventral
