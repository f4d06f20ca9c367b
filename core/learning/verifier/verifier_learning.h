#pragma once

#include <vector>

#include "core/learning/verifier/rehearsal.h"
#include "core/model/weights.h"

namespace ventral {

// Fits the log odds of a right answer by maximum likelihood.
VerifierWeights LearnVerifier(const std::vector<Outcome>& outcomes, uint64_t seed);

Verifiers LearnVerifiers(const Outcomes& outcomes, uint64_t seed);

}  // namespace ventral
