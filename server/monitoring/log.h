#pragma once

#include <string>

namespace ventral {

// Sends spdlog's lines, and gRPC's through it, to standard error. `level` is one of spdlog's names.
void SetUpLog(const std::string& level, bool json);

}  // namespace ventral
