#pragma once

#include "core/cortex/paper.h"
#include "core/learning/learn.h"

namespace ventral {

// The part of a collection that the `paper` preset learns from: at most 20 sequences, evenly
// spread.
MaterialFiles PaperFiles(const MaterialFiles& all);

// Learns the `paper` preset from whole pictures of turning objects; masks and backdrops are unused.
// Throws Error for fewer than four turns.
PaperWeights LearnPaper(const Material& material, const LearningOptions& options);

}  // namespace ventral
