#pragma once

#include <optional>
#include <vector>

#include "core/enrollment/select/candidate.h"

namespace ventral {

// How many frames one turn takes, if the object stays in place and its appearance comes back to its
// start at a steady pace without retracing its steps. `candidates` are frames of one video, in
// order, about `step` apart.
std::optional<double> FindTurnPeriod(const std::vector<Candidate>& candidates, double step);

}  // namespace ventral
