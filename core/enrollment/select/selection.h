#pragma once

#include <vector>

#include "core/enrollment/select/candidate.h"

namespace ventral {

// At most `count` candidates, in their order, such that every other one resembles one of them as
// closely as possible. Prefers sharp ones, and never keeps two that are nearly the same.
std::vector<Candidate> SelectViews(std::vector<Candidate> candidates, int count);

}  // namespace ventral
