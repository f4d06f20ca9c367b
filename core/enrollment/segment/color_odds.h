#pragma once

#include <opencv2/core/mat.hpp>

namespace ventral {

// CV_32FC1: log p(color | object) - log p(color | other) at each pixel, where the two are learned
// from this picture. `object` and `other` are CV_8UC1, and weigh its pixels.
cv::Mat ColorOdds(const cv::Mat& bgr, const cv::Mat& object, const cv::Mat& other);

}  // namespace ventral
