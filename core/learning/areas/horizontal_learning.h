#pragma once

#include <functional>

#include "core/cortex/kernels/neurons.h"
#include "core/learning/areas/bottom_up_learning.h"

namespace ventral {

// An area's energies (L^2) along each of some clips.
struct ClipEnergies {
  int clips;
  std::function<Recording<float>(int clip)> record;

  // Over a sample of the clips.
  [[nodiscard]] float Mean() const;
};

// Learns h and sigma^2 by gradient descent, from the same weight for each neighbor.
HorizontalWeights LearnHorizontal(const ClipEnergies& energies);

}  // namespace ventral
