#pragma once

// The disturbances that a model learns to see through.

#include <opencv2/core/mat.hpp>

#include "core/base/geometry/pose.h"
#include "core/base/geometry/sprite.h"
#include "core/learning/random.h"
#include "core/learning/synthesis/training_set.h"

namespace ventral {

// Part of a photograph at some zoom, or of several small ones side by side; generated clutter; or a
// plain wall.
cv::Mat PickBackdrop(const TrainingSet& training_set, cv::Size size, Random& random);

// Changes exposure, color and direction of the light, focus and noise. 1 is the usual `strength`.
void Relight(cv::Mat& bgr, float strength, Random& random);

// Sometimes adds what real rooms and cameras do beyond that: a strong cast, haze, glare, dimness
// or blur.
void Spoil(cv::Mat& bgr, Random& random);

// Adds the soft shadows and the glints that move over a real object from one look to the next.
CutOut Reshade(const CutOut& view, Random& random);

// Bends a view smoothly, as a soft object sags or a near one looms.
CutOut Bend(const CutOut& view, Random& random);

// Stretches along a random direction by up to `most`, as a small turn in depth does.
Pose PickStretch(float most, Random& random);

// Draws a sprite into a scene, and returns its box there. `pose` counts from the scene's corner.
cv::Rect Paste(const Sprite& sprite, const Pose& pose, cv::Mat& scene);

}  // namespace ventral
