#pragma once

#include <optional>
#include <vector>

#include "core/enrollment/select/candidate.h"

namespace ventral {

// How many frames one turn takes, if the object stays in place and its appearance comes back to its
// start at a steady pace without retracing its steps. `candidates` are frames of one video, in
// order, whose numbers are multiples of `step`.
std::optional<int> FindTurnPeriod(const std::vector<Candidate>& candidates, int step);

}  // namespace ventral
