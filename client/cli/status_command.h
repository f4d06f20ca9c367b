#pragma once

#include <string>

namespace ventral {

// Throws Error if the server is not ready within `wait_seconds`.
void PrintStatus(const std::string& address, double wait_seconds, bool json);

}  // namespace ventral
