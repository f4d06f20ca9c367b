#pragma once

#include "core/learning/progress.h"
#include "core/learning/synthesis/training_set.h"

namespace ventral {

enum class Stills { kCutOut, kWhole };

// Objects without an alpha mask are cut out as for enrollment. Those in videos always are.
TrainingSet ReadTrainingSet(const TrainingFiles& files, Stills stills, const Progress& progress);

}  // namespace ventral
