#pragma once

#include "core/model/weights.h"

namespace ventral {

// Fills in the signature's mean and projection, and the verifier, from V4's responses along each
// turn. The projection keeps V4's main components, and shrinks those that change as objects turn.
void LearnPaperReadout(const std::vector<std::vector<cv::Mat>>& v4, uint64_t seed,
                       PaperWeights& weights);

}  // namespace ventral
