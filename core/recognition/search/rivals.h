#pragma once

#include <vector>

#include "core/recognition/verify/verification.h"

namespace ventral {

// Adds, at each place that could be reported, the objects that look like the best match there. The
// search has room for only so many places, and a twin that it dropped or aligned less well would
// leave the other one sure.
std::vector<Match> WithRivals(const Examiner& examiner, const std::vector<Match>& all);

}  // namespace ventral
