#include "trainer/evaluation/lost_step.h"

#include <algorithm>

#include "core/base/geometry/overlap.h"
#include "trainer/evaluation/matching.h"

namespace ventral {

LostStep FindLostStep(const TrueObject& missed, const Answer& answer) {
  constexpr double kNearOverlap = 0.25;  // A box of half the size, or one that is half beside it.
  const auto overlap = [&](const auto& found) {
    return found.label == missed.label ? Overlap(found.box, missed.box) : 0;
  };
  const auto counts = [&](const auto& found) { return overlap(found) >= kHitOverlap; };
  if (std::ranges::any_of(answer.detections, counts) ||
      std::ranges::any_of(answer.candidates, counts)) {
    return LostStep::kScore;
  }
  LostStep furthest = LostStep::kSearch;
  for (const CandidatePlace& candidate : answer.candidates) {
    if (overlap(candidate) < kNearOverlap) continue;
    furthest = std::max(furthest, candidate.examined ? LostStep::kBox : LostStep::kAlignment);
  }
  return furthest;
}

}  // namespace ventral
