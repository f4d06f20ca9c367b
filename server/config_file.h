#pragma once

#include <CLI/CLI.hpp>

namespace ventral {

// Adds --config FILE: TOML whose keys are the long flags. A flag that is given wins over the file.
void AddConfigFile(CLI::App& app);

}  // namespace ventral
