#pragma once

#include <opencv2/core/mat.hpp>

#include "core/learning/random.h"

namespace ventral {

// A generated BGR surface, twice as wide as high: plain, grained, patterned or printed like a label.
cv::Mat GeneratePaint(Random& random);

}  // namespace ventral
