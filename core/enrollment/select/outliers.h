#pragma once

#include <vector>

#include "core/enrollment/select/candidate.h"

namespace ventral {

// Keeps those of a video's candidates that are vouched for, or else are not tiny, not cut by the
// picture's edge unless most are, and like those before and after them.
void EraseOutliers(std::vector<Candidate>& candidates);

}  // namespace ventral
