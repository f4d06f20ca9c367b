#pragma once

#include <opencv2/core/mat.hpp>

#include "core/base/geometry/pose.h"

namespace ventral {

// cv::warpAffine with bilinear sampling and a repeated border, for BGR only and faster. `map` takes
// the result's pixels to the source's, which must be at least 2 x 2.
cv::Mat WarpBgr(const cv::Mat& source, const Pose& map, cv::Size size);

}  // namespace ventral
