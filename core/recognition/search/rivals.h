#pragma once

#include <vector>

#include "core/recognition/verify/verification.h"

namespace ventral {

// Two objects cannot both fill boxes that overlap more.
inline constexpr float kRivalOverlap = 0.45F;

// Adds, at each place that could be reported, the objects that look like the best match there. The
// search has room for only so many places, and a twin that it dropped or aligned less well would
// leave the other one sure.
std::vector<Match> WithRivals(const RealtimeIndex& index, const ImagePyramid& picture,
                              std::vector<Match> matches);

}  // namespace ventral
