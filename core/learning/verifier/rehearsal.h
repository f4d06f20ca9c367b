#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/learning/progress.h"
#include "core/learning/synthesis/training_set.h"
#include "core/recognition/presets/realtime_model.h"

namespace ventral {

// Measurements, and whether the answer that they led to was right.
struct Outcome {
  std::vector<float> measurements;
  bool right = false;
  float weight = 1;  // How many such cases it stands for.
};

struct Outcomes {
  std::array<std::vector<Outcome>, 3> looks;  // In the order of Scrutiny.
  std::vector<Outcome> rankings;
};

// Enrolls `galleries` sets of things, and runs the recognizer on scenes that hold them, strangers
// and clutter. The model needs no verifiers yet.
Outcomes Rehearse(const TrainingSet& training_set,
                  const std::shared_ptr<const RealtimeModel>& model, int galleries,
                  int scenes_per_gallery, uint64_t seed, const Progress& progress);

}  // namespace ventral
