#pragma once

#include "core/cortex/readout.h"
#include "core/learning/readout/cell_pairs.h"

namespace ventral {

// Learns a readout under which each seen cell picks its stored twin out of a thousand others, by
// gradient descent on the cross entropy of that choice.
ReadoutWeights LearnReadout(const CellPairs& pairs, int steps, uint64_t seed,
                            const Progress& progress);

}  // namespace ventral
