#pragma once

#include <filesystem>
#include <vector>

#include "core/learning/material.h"
#include "core/learning/progress.h"

namespace ventral {

// Reads what FindMaterial finds. Objects without an alpha mask are cut out as for enrollment.
Material ReadMaterial(const std::vector<std::filesystem::path>& inputs, const Progress& progress);

}  // namespace ventral
