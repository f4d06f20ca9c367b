#pragma once

#include "core/cortex/cortex.h"
#include "trainer/reproduction/ablation.h"
#include "core/learning/areas/bottom_up_learning.h"
#include "core/learning/synthesis/clips.h"
#include "core/learning/progress.h"

namespace ventral {

// Learns the areas one after another: in each, the bottom-up weights and then the horizontal ones.
CortexWeights LearnCortex(std::vector<Clip> clips, TraceOptions options, Ablation ablation,
                          uint64_t seed, const Progress& progress);

}  // namespace ventral
