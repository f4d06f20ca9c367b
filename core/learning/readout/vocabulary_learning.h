#pragma once

#include "core/learning/progress.h"
#include "core/learning/synthesis/training_set.h"
#include "core/model/weights.h"

namespace ventral {

// Fills in the words and the negatives, from `scenes` scenes seen through the cortex and readout.
void LearnVocabulary(const TrainingSet& training_set, int scenes, uint64_t seed,
                     const Progress& progress, Weights& weights);

// Fills in IT's negatives, for weights that have their areas.
void LearnItNegatives(const TrainingSet& training_set, int most_scenes, uint64_t seed,
                      const Progress& progress, Weights& weights);

}  // namespace ventral
