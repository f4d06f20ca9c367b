#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/learning/random.h"
#include "core/learning/synthesis/solid.h"
#include "core/learning/synthesis/training_set.h"

namespace ventral {

// An object to practice on: a photographed turn in new colors, a generated solid that is
// painted or wrapped in photographs, or a solid's shape filled with a flat one. It refers to the
// training set, which must outlive it.
class SyntheticObject {
 public:
  // `turn` picks the photographed object, if it comes to one.
  SyntheticObject(const TrainingSet& training_set, int turn, Random& random);

  // Another thing of about the same shape and color.
  [[nodiscard]] SyntheticObject LookAlike(Random& random) const;

  // As Solid::Render. Photographs give their nearest view, as it was taken.
  [[nodiscard]] CutOut View(float turn_degrees, float raise_degrees = 0,
                            float swing_degrees = 0) const;

 private:
  const TrainingSet* material_;
  const Turn* turn_ = nullptr;
  uint64_t seed_ = 0;
  cv::Matx33f recolor_ = cv::Matx33f::eye();
  std::optional<Solid> solid_;
  cv::Mat print_;
  cv::Mat wrapping_;
};

}  // namespace ventral
