#pragma once

#include <functional>
#include <string_view>

namespace ventral {

// Told how far a stage of learning has come, from 0 to 1. Called by one thread at a time.
using Progress = std::function<void(std::string_view stage, double fraction)>;

}  // namespace ventral
