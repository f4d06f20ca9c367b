#pragma once

#include "core/learning/progress.h"
#include "core/learning/synthesis/training_set.h"
#include "core/recognition/presets/realtime_model.h"

namespace ventral {

// The axes along which the IT cells of `views` views differ most.
DenseWeights LearnGist(const TrainingSet& training_set, const RealtimeModel& model, int views,
                       uint64_t seed, const Progress& progress);

}  // namespace ventral
