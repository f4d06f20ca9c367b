#pragma once

#include <cstdint>
#include <optional>

#include "core/learning/areas/bottom_up_learning.h"
#include "core/learning/progress.h"
#include "core/learning/synthesis/clips.h"
#include "core/learning/synthesis/training_set.h"
#include "core/model/weights.h"

namespace ventral {

inline constexpr double kLeastEffort = 0.001;
inline constexpr double kMostEffort = 4;  // About 4 GB.

struct LearningOptions {
  uint64_t seed = 1;  // The same seed and training set give the same weights on the same processor.
  float effort = 1;   // Scales every stage's examples, and with them time and memory.
  TraceOptions trace;
  std::optional<ItWeights> it;  // The shipped model's if unset.
  Progress progress = [](std::string_view /*stage*/, double /*fraction*/) {};
};

// Learns the `realtime` preset: the areas, the readout, the words and the verifiers, in turn.
Weights LearnRealtime(const TrainingSet& training_set, const LearningOptions& options);

// The same, with another way to learn the areas from the clips.
using CortexRule = std::function<CortexWeights(std::vector<Clip> clips, uint64_t seed)>;
Weights LearnRealtime(const TrainingSet& training_set, const LearningOptions& options,
                      const CortexRule& learn_cortex);

}  // namespace ventral
