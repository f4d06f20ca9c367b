#pragma once

#include <functional>

#include "core/cortex/kernels/neurons.h"
#include "trainer/reproduction/ablation.h"
#include "core/learning/areas/bottom_up_learning.h"

namespace ventral {

// Learns h and sigma^2 by gradient descent, from an area's energies (L^2) along each of `clips`.
HorizontalWeights LearnHorizontal(int clips, const std::function<Recording<float>(int)>& energies,
                                  Ablation ablation);

}  // namespace ventral
