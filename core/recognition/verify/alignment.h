#pragma once

#include "core/base/geometry/pose.h"
#include "core/recognition/verify/comparison.h"

namespace ventral {

inline constexpr float kPriorCells = 6;  // Cells at chance that a pattern's mean is padded with.

// A pattern laid on a patch.
struct Alignment {
  Pose shift;     // From the pattern's positions to the patch's.
  float fit = 0;  // Mean match above chance, shrunk toward 0 for patterns of few cells.
};

// The best of the shifts by at most one whole cell. Quick, for choosing among views.
Alignment Slide(const Comparison& comparison);
// The same for a pattern that is only the comparison's cells from `first` to before `end`.
Alignment Slide(const Comparison& comparison, size_t first, size_t end);

// Bends `start` toward the affine map under which the cells match best.
Alignment Align(const Comparison& comparison, const Pose& start);

}  // namespace ventral
