#pragma once

#include "core/learning/learn.h"

namespace ventral {

// A mechanism to leave out of `realtime`, to measure what it is worth.
enum class Ablation {
  kNone,
  kNoTrace,            // eta = 0.
  kShuffledFrames,     // Frames are dealt out to the clips at random.
  kRandomWeights,      // V2 and V4 keep their random start, whitened and thresholded as usual.
  kNoNormalization,    // Each area divides by a constant.
  kUniformHorizontal,  // All neighbors weigh the same.
  kV1Only,             // V2 and V4 are silent.
  kV1AndV2,            // V4 is silent.
  kUntaughtIt,         // Each neuron of IT has its weights in a random order.
};

Weights LearnAblated(Ablation ablation, const TrainingSet& training_set, LearningOptions options);

}  // namespace ventral
