#pragma once

#include <optional>

#include "core/learning/synthesis/synthetic_object.h"

namespace ventral {

// A thing in a rehearsal, with the traits that make real ones hard to match.
class Subject {
 public:
  Subject(const TrainingSet& training_set, SyntheticObject thing, Random& random);

  [[nodiscard]] Subject LookAlike(Random& random) const;

  // As enrollment would cut them from photos or a video: in some room and light, with imperfect
  // masks.
  [[nodiscard]] std::vector<CutOut> Enroll(Random& random) const;

  // From any side that was enrolled, and through another camera.
  [[nodiscard]] CutOut Show(Random& random) const;

 private:
  [[nodiscard]] float SpanDegrees() const;
  [[nodiscard]] CutOut Photograph(float turn, Random& random) const;
  [[nodiscard]] CutOut Finish(const CutOut& view, Random& random) const;

  const TrainingSet* training_set_;
  SyntheticObject thing_;
  int views_;
  float first_degrees_;
  float width_;                      // Relative to the thing's own.
  std::optional<float> gray_level_;  // If it is white, gray or black, as many real things are.
  float gloss_;  // The share of its color that is the room's, reflected or seen through it.
};

}  // namespace ventral
