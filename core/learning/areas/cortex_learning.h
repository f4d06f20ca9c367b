#pragma once

#include "core/cortex/cortex.h"
#include "core/learning/areas/bottom_up_learning.h"
#include "core/learning/areas/horizontal_learning.h"
#include "core/learning/progress.h"
#include "core/learning/synthesis/clips.h"

namespace ventral {

using HorizontalRule = std::function<HorizontalWeights(const ClipEnergies&)>;

// Learns the areas one after another: in each, the bottom-up weights and then the horizontal ones.
CortexWeights LearnCortex(const std::vector<Clip>& clips, const TraceOptions& options,
                          uint64_t seed, const Progress& progress,
                          const HorizontalRule& horizontal = LearnHorizontal);

}  // namespace ventral
