#pragma once

#include <vector>

#include "core/recognition/verify/verifier.h"
#include "core/learning/verifier/rehearsal.h"

namespace ventral {

// Fits the log odds of a right answer by maximum likelihood.
VerifierWeights LearnVerifier(const std::vector<Outcome>& outcomes, uint64_t seed);

}  // namespace ventral
