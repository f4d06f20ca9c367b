#pragma once

#include <vector>

#include "core/cortex/calibration.h"
#include "core/learning/rehearsal.h"

namespace ventral {

// Fits the log odds of a right answer by maximum likelihood.
Calibration LearnCalibration(const std::vector<Outcome>& outcomes, uint64_t seed);

}  // namespace ventral
