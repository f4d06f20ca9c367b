#pragma once

#include "core/learning/material.h"
#include "core/learning/progress.h"

namespace ventral {

enum class Stills { kCutOut, kWhole };

// Objects without an alpha mask are cut out as for enrollment. Those in videos always are.
Material ReadMaterial(const MaterialFiles& files, Stills stills, const Progress& progress);

}  // namespace ventral
