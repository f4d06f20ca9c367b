#pragma once

#include <vector>

#include "trainer/evaluation/trial.h"

namespace ventral {

// The intersection over union at which a box is on an object.
inline constexpr double kHitOverlap = 0.5;

// A detection that counts, for or against.
struct Verdict {
  const Detection* detection;
  const TrueObject* hit;  // Null for a false alarm.
};

// Matches one image as COCO does. From the best score down, a detection takes the free object of
// its label that it overlaps most. One that takes none is left out if half of it lies in a crowd of
// its label, and is otherwise a false alarm. The verdicts point into the arguments, best first.
std::vector<Verdict> MatchToTruth(const std::vector<Detection>& detections,
                                  const std::vector<TrueObject>& truth);

}  // namespace ventral
