#pragma once

#include <span>
#include <vector>

#include "core/recognition/verify/examiner.h"

namespace ventral {

// Two objects cannot both fill boxes that overlap more.
inline constexpr float kRivalOverlap = 0.45F;

// Looks coarsely at every place, and closely at the likeliest, until `failures` of those have come
// to nothing. Adds them all to `matches`, and does not look again at what is already there.
void Verify(const Examiner& examiner, std::span<const Place> places, int failures,
            std::vector<Match>& matches);

// Whether it was looked at closely, and is more likely right than wrong.
bool IsFound(const Match& match);

// Whether it is found beyond what noise could change.
bool IsSure(const Match& match);

}  // namespace ventral
