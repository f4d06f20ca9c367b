#pragma once

#include <opencv2/core/mat.hpp>

#include "core/learning/random.h"

namespace ventral {

// A generated BGR surface, twice as wide as high: plain, grained, patterned or printed like a
// label.
cv::Mat GeneratePaint(const cv::Scalar& ground, Random& random);

// Household things are as often white, gray, black or brown as they are bright.
cv::Scalar PickColor(Random& random);

}  // namespace ventral
