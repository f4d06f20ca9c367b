#pragma once

#include "core/learning/learn.h"
#include "core/model/weights.h"

namespace ventral {

// The part of a collection that the `paper` preset learns from: at most 20 sequences, evenly
// spread.
TrainingFiles PaperFiles(const TrainingFiles& all);

// Learns the `paper` preset from whole pictures of turning objects; masks and backdrops are unused.
// Throws Error for fewer than four turns.
PaperWeights LearnPaper(const TrainingSet& training_set, const LearningOptions& options);

}  // namespace ventral
