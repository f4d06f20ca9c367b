#pragma once

#include "core/cortex/weights.h"
#include "core/learning/material.h"
#include "core/learning/progress.h"

namespace ventral {

// Fills in the words and the cohort, from `scenes` scenes seen through the cortex and readout.
void LearnVocabulary(const Material& material, int scenes, uint64_t seed, const Progress& progress,
                     Weights& weights);

}  // namespace ventral
