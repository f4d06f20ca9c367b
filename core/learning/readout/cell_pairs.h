#pragma once

#include "core/cortex/cortex.h"
#include "core/learning/matrix.h"
#include "core/learning/progress.h"
#include "core/learning/synthesis/training_set.h"

namespace ventral {

inline constexpr int kPairsPerObject = 32;

// The readout's inputs for the same spots of things, seen twice: as a view is stored, and as it
// might turn up, in other light, pose and surroundings. Each thing's rows are adjacent.
struct CellPairs {
  ByteMatrix stored;
  ByteMatrix seen;
};

CellPairs GatherCellPairs(const TrainingSet& training_set, const Cortex& cortex, int things,
                          uint64_t seed, const Progress& progress);

}  // namespace ventral
