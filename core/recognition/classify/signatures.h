#pragma once

// How the `paper` preset classifies: by the stored view whose signature is nearest.

#include <span>
#include <vector>

#include "core/model/weights.h"
#include "core/recognition/views/known_object.h"

namespace ventral {

struct NearestObjects {
  std::vector<std::pair<float, int>> similarities;  // With each object's number; best first.

  // For the verifier.
  [[nodiscard]] std::array<float, kPaperMeasurements> Measure() const;
};

// There must be at least one object.
NearestObjects CompareSignatures(std::span<const std::shared_ptr<const KnownObject>> objects,
                                 std::span<const float> signature);

}  // namespace ventral
