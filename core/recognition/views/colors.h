#pragma once

#include <opencv2/core/mat.hpp>

#include "core/base/geometry/image_pyramid.h"

namespace ventral {

// Log brightness and two log color ratios, in which a change of light is an offset.
cv::Vec3f LogColor(const cv::Vec3f& bgr);

// Whether a frame is all of one hue, as a monochrome or night camera's are.
bool IsColorless(const ImagePyramid& picture);

// BGR, with three equal channels.
cv::Mat WithoutColor(const cv::Mat& bgr);

}  // namespace ventral
